add_executable(potluck
  bench.cc
  cagr_flags.cc
  check.cc
  check_report.cc
  command.cc
  evaluate.cc
  evaluate_protocol.cc
  evaluation_page.cc
  evaluation_tables.cc
  event_log.cc
  events.cc
  events_record.cc
  groups.cc
  items.cc
  live_access.cc
  live_tables.cc
  main.cc
  message_text.cc
  models.cc
  models_table.cc
  print_json.cc
  progress_printer.cc
  recommend.cc
  recommend_flags.cc
  recommend_groups.cc
  recommend_table.cc
  sample.cc
  serve.cc
  server_flags.cc
  status.cc
  study.cc
  study_cagr.cc
  study_dma.cc
  table_flags.cc
  threads.cc
  time_svd_flags.cc
  train.cc
  train_flags.cc
  train_metrics.cc
  train_summary.cc
  users.cc)
target_link_libraries(potluck PRIVATE
  CLI11::CLI11
  potluck_cagr
  potluck_cagr_study
  potluck_check_report
  potluck_client
  potluck_data
  potluck_dma_study
  potluck_engine
  potluck_group_list
  potluck_load
  potluck_models
  potluck_server
  potluck_tables
  potluck_train
  spdlog::spdlog
  TBB::tbb)
set_source_files_properties(command.cc PROPERTIES
  COMPILE_DEFINITIONS POTLUCK_VERSION="${PROJECT_VERSION}"
  COMPILE_OPTIONS -Og)
set_target_properties(potluck PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(POTLUCK_ARCH MATCHES "^x86-64-v[234]$")
  target_sources(potluck PRIVATE cpu_check.cc)
  set_source_files_properties(cpu_check.cc PROPERTIES
    COMPILE_DEFINITIONS POTLUCK_ARCH="${POTLUCK_ARCH}"
    COMPILE_OPTIONS -march=x86-64)
endif()
