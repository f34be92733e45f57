pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash>=0.8)

add_library(potluck_models
  consistency.cc
  durable_files.cc
  member_records.cc
  model_records.cc
  model_store.cc
  record_database.cc
  stored_members.cc
  version_admin.cc
  version_marks.cc
  version_upkeep.cc)
target_link_libraries(potluck_models
  PUBLIC potluck_admin_messages potluck_model
  PRIVATE absl::cleanup absl::str_format PkgConfig::xxhash potluck_records RocksDB::rocksdb-shared)
