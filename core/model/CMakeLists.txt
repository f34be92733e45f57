add_library(potluck_model
  catalogue_index.cc
  member_table.cc
  signal.cc
  time_svd.cc)
target_link_libraries(potluck_model
  PUBLIC potluck_messages potluck_search
  PRIVATE potluck_numerics)
