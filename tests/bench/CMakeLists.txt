add_library(float_scan float_scan.cc)
target_link_libraries(float_scan PUBLIC potluck_search)
# The yardstick gets the widest vectors of the machine that builds it.
set_source_files_properties(float_scan.cc PROPERTIES COMPILE_OPTIONS "-O3;-march=native")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_property(SOURCE float_scan.cc APPEND PROPERTY COMPILE_OPTIONS -mprefer-vector-width=512)
endif()

add_executable(cagr_bench cagr_bench.cc)
target_link_libraries(cagr_bench PRIVATE potluck_cagr potluck_tables)

add_executable(events_bench events_bench.cc)
target_link_libraries(events_bench PRIVATE absl::str_format potluck_client)

add_executable(search_bench search_bench.cc)
target_link_libraries(search_bench PRIVATE benchmark::benchmark_main float_scan)

add_executable(model_bench model_bench.cc)
target_link_libraries(model_bench PRIVATE
  benchmark::benchmark float_scan potluck_engine potluck_models)

add_executable(train_bench train_bench.cc)
target_link_libraries(train_bench PRIVATE potluck_tables potluck_train)

add_executable(empty_server empty_server.cc)
target_link_libraries(empty_server PRIVATE absl::synchronization potluck_stubs)

add_custom_target(benchmarks DEPENDS
  cagr_bench empty_server model_bench potluck python_stubs search_bench train_bench)
