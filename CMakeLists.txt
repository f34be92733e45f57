cmake_minimum_required(VERSION 4.4)
project(potluck VERSION 0.1.0 LANGUAGES C CXX)

option(POTLUCK_BUILD_TESTS "Build the tests and benchmarks" ON)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/PrecompiledHeaders.cmake)

include_directories(${PROJECT_SOURCE_DIR})

add_subdirectory(proto)
add_subdirectory(core)
add_subdirectory(storage)
add_subdirectory(server)
add_subdirectory(client)
add_subdirectory(cli)
include(cmake/Install.cmake)

if(POTLUCK_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

potluck_share_precompiled_headers(${PROJECT_SOURCE_DIR})
