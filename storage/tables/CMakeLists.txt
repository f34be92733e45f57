pkg_check_modules(TABLE_FORMATS REQUIRED IMPORTED_TARGET GLOBAL libutf8proc libzip libzstd zlib)

add_library(potluck_tables
  assemble.cc
  byte_stream.cc
  column_choices.cc
  columns.cc
  data_checks.cc
  decode.cc
  decoration.cc
  id_checks.cc
  interaction_collector.cc
  layout.cc
  parties.cc
  read_dataset.cc
  read_groups.cc
  read_table.cc
  record_splitter.cc
  row_parser.cc
  schema.cc
  table_files.cc
  table_options.cc
  table_summary.cc
  text.cc
  text_window.cc
  time_column.cc
  time_spelling.cc
  values.cc
  write_dataset.cc
  zip_archive.cc)
target_link_libraries(potluck_tables
  PUBLIC potluck_data
  PRIVATE absl::time PkgConfig::TABLE_FORMATS)
