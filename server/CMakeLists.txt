pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)

add_library(potluck_server
  address.cc
  grpc_call.cc
  grpc_endpoint.cc
  http_endpoint.cc
  lane.cc
  live_metrics.cc
  live_routes.cc
  metrics.cc
  recommend_routes.cc
  request_parsing.cc
  served_models.cc
  server.cc
  version_loader.cc
  version_metrics.cc
  version_routes.cc
  version_watcher.cc
  waiting_room.cc)
target_link_libraries(potluck_server
  PUBLIC potluck_events prometheus-cpp::core
  PRIVATE
    gRPC::grpc++_reflection PkgConfig::httplib potluck_engine potluck_tables gRPC::grpc++
    spdlog::spdlog)
