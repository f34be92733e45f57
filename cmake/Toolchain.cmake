# Language level, warnings and the instruction set, shared by every target.

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Potluck needs GCC 16, not ${CMAKE_CXX_COMPILER_VERSION}; see docs/install.md")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -fvect-cost-model=dynamic -DNDEBUG")
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
endif()

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -fno-math-errno)
add_compile_options(-Wno-cpp)  # Debian's Abseil includes <ciso646>, which warns.
# Few files need these, but a precompiled header serves only files with the same options.
add_compile_options(-fopenmp-simd -pthread)

# Eigen's alignment depends on the instruction set, so the whole program is built for one level.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(POTLUCK_ARCH "x86-64-v3" CACHE STRING "The -march level of the whole program")
endif()
if(POTLUCK_ARCH)
  add_compile_options(-march=${POTLUCK_ARCH})
endif()
