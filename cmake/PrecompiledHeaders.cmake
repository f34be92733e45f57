# Most of a file's compile time would go on the same library headers, so they are parsed once.
# Files still include what they use: -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON builds without.

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  add_compile_options(-fpch-preprocess)  # Lets ccache see the precompiled header.
endif()

# A target that precompiles the common headers, and any that follow its name.
function(potluck_precompiled_headers name)
  file(CONFIGURE OUTPUT ${name}.cc CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cc)
  target_link_libraries(${name} PRIVATE absl::base protobuf::libprotobuf)
  target_precompile_headers(${name} PRIVATE
    <algorithm> <array> <chrono> <cmath> <filesystem> <fstream> <functional> <iostream> <map>
    <memory> <mutex> <numeric> <optional> <ranges> <set> <span> <string> <thread> <vector>
    <absl/container/flat_hash_map.h> <absl/status/statusor.h> <absl/strings/str_cat.h>
    <absl/strings/str_format.h> <absl/strings/str_join.h> <absl/strings/str_split.h>
    <absl/time/time.h>
    <google/protobuf/generated_enum_reflection.h> <google/protobuf/map_entry.h>
    <google/protobuf/map_field_inl.h> <google/protobuf/timestamp.pb.h>
    ${ARGN})
endfunction()

potluck_precompiled_headers(potluck_headers)

# Gives the common headers to each target under `directory` that has none. A file with compile
# options of its own goes without.
function(potluck_share_precompiled_headers directory)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    get_target_property(own ${target} PRECOMPILE_HEADERS)
    get_target_property(shared ${target} PRECOMPILE_HEADERS_REUSE_FROM)
    if(own OR type MATCHES "INTERFACE|UTILITY")
      continue()
    elseif(NOT shared)
      target_precompile_headers(${target} REUSE_FROM potluck_headers)
    endif()
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${directory})
      get_source_file_property(options ${source} DIRECTORY ${directory} COMPILE_OPTIONS)
      if(options)
        set_property(SOURCE ${source} DIRECTORY ${directory} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
      endif()
    endforeach()
  endforeach()
  get_directory_property(children DIRECTORY ${directory} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    potluck_share_precompiled_headers(${child})
  endforeach()
endfunction()
