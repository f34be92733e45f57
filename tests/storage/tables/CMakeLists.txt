potluck_test(tables_test
  SOURCES files_test.cc forms_test.cc meaning_test.cc reader_fuzz.cc tables_fixture.cc
  LIBRARIES absl::time PkgConfig::TABLE_FORMATS potluck_tables)

# fuzz.sh builds and runs this.
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(reader_fuzz reader_fuzz.cc)
  target_link_libraries(reader_fuzz PRIVATE potluck_tables)
  target_link_options(reader_fuzz PRIVATE -fsanitize=fuzzer)
endif()
