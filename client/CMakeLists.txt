add_library(potluck_client channel.cc client.cc)
target_link_libraries(potluck_client
  PUBLIC absl::statusor potluck_admin_messages
  PRIVATE absl::strings gRPC::grpc++)
target_compile_features(potluck_client INTERFACE cxx_std_23)

add_executable(client_example EXCLUDE_FROM_ALL example.cc)
target_link_libraries(client_example PRIVATE potluck_client)

add_library(potluck_load load.cc)
target_link_libraries(potluck_load PUBLIC potluck_client PRIVATE potluck_stubs)
