add_library(potluck_engine
  explain.cc
  fair.cc
  filter.cc
  gather.cc
  member_queries.cc
  plan.cc
  rank.cc
  recommend.cc
  validate.cc
  weigh.cc)
target_link_libraries(potluck_engine PUBLIC potluck_model PRIVATE absl::flat_hash_set)
