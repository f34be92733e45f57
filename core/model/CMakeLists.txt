add_library(potluck_model
  activity.cc
  attention.cc
  catalogue_index.cc
  fold_in.cc
  group.cc
  kernels.cc
  member_table.cc
  names.cc
  query_builder.cc
  scorer.cc
  signal.cc
  time_svd.cc)
target_link_libraries(potluck_model
  PUBLIC potluck_messages potluck_search
  PRIVATE hwy::hwy potluck_numerics)
