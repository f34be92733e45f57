add_library(potluck_eval
  chart.cc
  estimate.cc
  evaluate.cc
  metrics.cc
  rating_error.cc
  test_case.cc
  trial.cc)
target_link_libraries(potluck_eval PUBLIC potluck_engine PRIVATE absl::str_format TBB::tbb)
