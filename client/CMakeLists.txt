add_library(potluck_client client.cc)
target_link_libraries(potluck_client
  PUBLIC absl::statusor potluck_messages
  PRIVATE absl::strings potluck_stubs)
