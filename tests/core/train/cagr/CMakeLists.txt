potluck_test(cagr_test
  SOURCES graph_test.cc network_test.cc study_test.cc trainer_test.cc
  LIBRARIES potluck_cagr_study hwy::hwy TBB::tbb)
