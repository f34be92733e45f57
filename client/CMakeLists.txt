add_library(potluck_client channel.cc client.cc)
target_link_libraries(potluck_client
  PUBLIC absl::statusor potluck_admin_messages
  PRIVATE absl::strings gRPC::grpc++)
