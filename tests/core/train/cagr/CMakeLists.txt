potluck_test(cagr_test
  SOURCES graph_test.cc network_test.cc trainer_test.cc
  LIBRARIES potluck_cagr hwy::hwy TBB::tbb)
