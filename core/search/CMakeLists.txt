add_library(potluck_search
  item_matrix.cc
  item_set.cc
  query.cc
  top_n.cc)
target_link_libraries(potluck_search PUBLIC potluck_data)
