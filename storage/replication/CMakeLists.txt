pkg_check_modules(nats REQUIRED IMPORTED_TARGET libnats>=3.4)

add_library(potluck_replication
  change_parts.cc
  change_stream.cc
  follower.cc
  mirror.cc
  nats_connection.cc
  progress.cc
  replica.cc
  replica_log.cc
  snapshot_exports.cc
  stream_upkeep.cc)
target_link_libraries(potluck_replication PUBLIC absl::random_random potluck_events PRIVATE PkgConfig::nats)
