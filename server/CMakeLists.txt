pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)

find_package(OpenSSL 3 REQUIRED)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.html)
file(READ page.html page)
configure_file(page.h.in generated/server/page.h @ONLY)

add_library(potluck_server
  access.cc
  address.cc
  dispatcher.cc
  grpc_call.cc
  grpc_credentials.cc
  grpc_endpoint.cc
  grpc_health.cc
  http_call.cc
  http_connection.cc
  http_endpoint.cc
  http_site.cc
  lane.cc
  live_metrics.cc
  live_routes.cc
  log.cc
  metrics.cc
  process_metrics.cc
  recommend_routes.cc
  request_parsing.cc
  served_models.cc
  server.cc
  server_status.cc
  tls_identity.cc
  tokens.cc
  version_loader.cc
  version_metrics.cc
  version_routes.cc
  version_watcher.cc
  waiting_room.cc)
target_include_directories(potluck_server PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
set_source_files_properties(server_status.cc PROPERTIES
  COMPILE_DEFINITIONS POTLUCK_VERSION="${PROJECT_VERSION}")
target_link_libraries(potluck_server
  PUBLIC potluck_replication prometheus-cpp::core
  PRIVATE
    absl::synchronization gRPC::grpc++_reflection PkgConfig::httplib potluck_engine potluck_tables gRPC::grpc++
    OpenSSL::SSL spdlog::spdlog)
