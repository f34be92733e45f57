add_subdirectory(als)
add_subdirectory(cagr)
add_subdirectory(timesvd)

add_library(potluck_train
  assemble.cc
  blend/choice.cc
  blend/fit.cc
  blend/sharpen.cc
  blend/tune.cc
  cold_start.cc
  gate.cc
  parts.cc
  popularity.cc
  report.cc
  seen_policy.cc
  similar_items.cc
  summary_rows.cc
  taste_maps.cc
  trainer.cc
  validation.cc)
target_link_libraries(potluck_train
  PUBLIC potluck_als potluck_cagr potluck_eval potluck_timesvd
  PRIVATE absl::str_format potluck_numerics)
