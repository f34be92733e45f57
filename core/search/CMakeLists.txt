add_library(potluck_search
  best_items.cc
  bias_scan.cc
  contender_scan.cc
  item_matrix.cc
  item_set.cc
  item_tiles.cc
  kernels.cc
  query.cc
  query_bounds.cc
  search_bounds.cc
  top_n.cc
  vector_math.cc)
target_link_libraries(potluck_search PUBLIC potluck_data PRIVATE hwy::hwy)
# AVX3_DL is Highway's target for processors with VNNI. Building the weaker targets too lets any
# x86 machine test the portable kernels.
target_compile_definitions(potluck_search PRIVATE HWY_WANT_AVX3_DL HWY_COMPILE_ALL_ATTAINABLE)
