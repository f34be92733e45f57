pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)

add_library(potluck_server
  address.cc
  grpc_endpoint.cc
  http_endpoint.cc
  metrics.cc
  recommender_service.cc
  request_parsing.cc
  served_models.cc
  server.cc
  version_loader.cc
  version_metrics.cc)
target_link_libraries(potluck_server
  PUBLIC potluck_models
  PRIVATE
    gRPC::grpc++_reflection PkgConfig::httplib potluck_engine potluck_stubs prometheus-cpp::core
    spdlog::spdlog)
