potluck_test(search_test
  SOURCES item_set_test.cc query_test.cc top_n_test.cc
  LIBRARIES potluck_search hwy::hwy)
target_compile_definitions(search_test PRIVATE HWY_WANT_AVX3_DL HWY_COMPILE_ALL_ATTAINABLE)
