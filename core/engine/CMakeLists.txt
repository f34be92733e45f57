add_library(potluck_engine
  batch.cc
  explain.cc
  fair.cc
  filter.cc
  gather.cc
  member_queries.cc
  page.cc
  paging.cc
  plan.cc
  rank.cc
  recommend.cc
  validate.cc
  weigh.cc)
target_link_libraries(potluck_engine PUBLIC potluck_model PRIVATE absl::flat_hash_set potluck_page_token)
