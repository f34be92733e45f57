add_executable(search_bench float_scan.cc search_bench.cc)
target_link_libraries(search_bench PRIVATE potluck_search benchmark::benchmark_main)
# The yardstick gets the widest vectors of the machine that builds it.
set_source_files_properties(float_scan.cc PROPERTIES COMPILE_OPTIONS "-O3;-march=native")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_property(SOURCE float_scan.cc APPEND PROPERTY COMPILE_OPTIONS -mprefer-vector-width=512)
endif()

add_executable(serve_bench serve_bench.cc)
target_link_libraries(serve_bench PRIVATE potluck_client potluck_tables benchmark::benchmark)

add_executable(cagr_bench cagr_bench.cc)
target_link_libraries(cagr_bench PRIVATE potluck_cagr potluck_tables)

add_executable(events_bench events_bench.cc)
target_link_libraries(events_bench PRIVATE absl::str_format potluck_client)
