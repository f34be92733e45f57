add_executable(potluck
  cagr_flags.cc
  check.cc
  check_report.cc
  command.cc
  main.cc
  print_json.cc
  sample.cc
  table_flags.cc
  terminal_text.cc)
target_link_libraries(potluck PRIVATE
  CLI11::CLI11
  potluck_cagr
  potluck_check_report
  potluck_data
  potluck_tables)
set_source_files_properties(command.cc PROPERTIES
  COMPILE_DEFINITIONS POTLUCK_VERSION="${PROJECT_VERSION}"
  COMPILE_OPTIONS -Og)
set_target_properties(potluck PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
