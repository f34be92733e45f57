add_library(potluck_model
  attention.cc
  catalogue_index.cc
  kernels.cc
  member_table.cc
  signal.cc
  time_svd.cc)
target_link_libraries(potluck_model
  PUBLIC potluck_messages potluck_search
  PRIVATE hwy::hwy potluck_numerics)
