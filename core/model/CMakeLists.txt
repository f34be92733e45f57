add_library(potluck_model
  activity.cc
  added_items.cc
  attention.cc
  catalogue_index.cc
  fold_in.cc
  fold_in_history.cc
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
