# Compiles `protos` into a library; with GRPC, their service stubs instead of their messages.
function(potluck_proto_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "GRPC" "" "PROTOS")
  set(out ${CMAKE_CURRENT_BINARY_DIR})
  if(arg_GRPC)
    set(suffix grpc.pb)
    set(flags --grpc_out=${out} --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
  else()
    set(suffix pb)
    set(flags --cpp_out=${out})
  endif()
  add_library(${name})
  foreach(proto IN LISTS arg_PROTOS)
    string(REGEX REPLACE "proto$" "${suffix}" stem ${out}/${proto})
    add_custom_command(
      OUTPUT ${stem}.cc ${stem}.h
      COMMAND protobuf::protoc ${flags} -I ${CMAKE_CURRENT_SOURCE_DIR} ${proto}
      DEPENDS ${proto})
    target_sources(${name} PRIVATE ${stem}.cc ${stem}.h)
  endforeach()
  target_include_directories(${name} SYSTEM PUBLIC $<BUILD_INTERFACE:${out}>)
  target_compile_options(${name} PRIVATE -w)
  target_link_libraries(${name} PUBLIC protobuf::libprotobuf)
endfunction()

potluck_proto_library(potluck_messages PROTOS
  potluck/v1/recommender.proto
  potluck/cli/results.proto
  potluck/store/report.proto)

potluck_proto_library(potluck_stubs GRPC PROTOS potluck/v1/recommender.proto)
target_link_libraries(potluck_stubs PUBLIC potluck_messages gRPC::grpc++)

potluck_proto_library(potluck_admin_messages PROTOS potluck/v1/admin.proto)
target_link_libraries(potluck_admin_messages PUBLIC potluck_messages)

potluck_proto_library(potluck_changes PROTOS potluck/store/changes.proto)
target_link_libraries(potluck_changes PUBLIC potluck_admin_messages)

potluck_proto_library(potluck_records PROTOS potluck/store/records.proto)
target_link_libraries(potluck_records PUBLIC potluck_messages)

potluck_proto_library(potluck_check_report PROTOS potluck/cli/check.proto)

potluck_proto_library(potluck_page_token PROTOS potluck/store/page_token.proto)

potluck_proto_library(potluck_group_list PROTOS potluck/cli/group_list.proto)
target_link_libraries(potluck_group_list PUBLIC potluck_messages)
