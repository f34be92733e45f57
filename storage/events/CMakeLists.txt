pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash>=0.8)

add_library(potluck_events
  backup.cc
  changes.cc
  compaction.cc
  event_batch.cc
  event_log.cc
  live_members.cc
  live_store.cc
  live_version.cc
  local_store.cc
  overrides.cc
  sealed_records.cc
  training_events.cc)
target_link_libraries(potluck_events
  PUBLIC potluck_changes potluck_models
  PRIVATE PkgConfig::xxhash potluck_tables RocksDB::rocksdb-shared)
