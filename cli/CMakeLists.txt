add_executable(potluck
  cagr_flags.cc
  command.cc
  main.cc
  terminal_text.cc)
target_link_libraries(potluck PRIVATE
  CLI11::CLI11
  potluck_cagr
  potluck_data)
set_source_files_properties(command.cc PROPERTIES
  COMPILE_DEFINITIONS POTLUCK_VERSION="${PROJECT_VERSION}"
  COMPILE_OPTIONS -Og)
set_target_properties(potluck PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
