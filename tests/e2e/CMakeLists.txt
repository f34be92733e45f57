# Debian's gRPC module belongs to Debian's Python, which need not be the first on the PATH.
find_program(POTLUCK_PYTHON python3 HINTS /usr/bin REQUIRED)
find_program(POTLUCK_PROMTOOL promtool HINTS ${PROJECT_SOURCE_DIR}/build/tools)
find_program(POTLUCK_NATS_SERVER nats-server HINTS ${PROJECT_SOURCE_DIR}/build/tools)

# Generated as docs/client.md tells users to.
set(api
  ${PROJECT_SOURCE_DIR}/proto/potluck/v1/admin.proto
  ${PROJECT_SOURCE_DIR}/proto/potluck/v1/recommender.proto)
add_custom_command(
  OUTPUT potluck/v1/recommender_pb2.py potluck/v1/recommender_pb2_grpc.py
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR}/proto --python_out=. --grpc_out=.
    --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_python_plugin> ${api}
  DEPENDS ${api})
add_custom_target(python_stubs ALL DEPENDS potluck/v1/recommender_pb2.py)

add_library(faulty_disk MODULE faulty_disk.cc)
# Its code is position-independent, which the shared precompiled header is not.
target_precompile_headers(faulty_disk PRIVATE <string>)

add_executable(steady_reader steady_reader.cc)
target_link_libraries(steady_reader PRIVATE potluck_client)

set(environment
  FAULTY_DISK=$<TARGET_FILE:faulty_disk>
  NATS_SERVER=${POTLUCK_NATS_SERVER}
  POTLUCK=$<TARGET_FILE:potluck>
  PROMTOOL=${POTLUCK_PROMTOOL}
  PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR}
  STEADY_READER=$<TARGET_FILE:steady_reader>)
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.py)
list(TRANSFORM scripts REPLACE "_test.py$" "")
foreach(name IN LISTS scripts)
  add_test(NAME e2e.${name} COMMAND ${POTLUCK_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(e2e.${name} PROPERTIES
    TIMEOUT $<IF:$<CONFIG:Sanitize>,1800,300> ENVIRONMENT "${environment}")
endforeach()
