add_library(potluck_made_up_model made_up_model.cc)
target_link_libraries(potluck_made_up_model PUBLIC potluck_model)

potluck_test(models_test
  SOURCES model_store_test.cc damaged_version_test.cc version_upkeep_test.cc
  LIBRARIES potluck_made_up_model potluck_models potluck_records RocksDB::rocksdb-shared)
