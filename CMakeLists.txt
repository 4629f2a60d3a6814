# FetchContent brings the CMake module alone, before the user's own project() call. The module serves an older CMake.
if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  include(cmake/cudahost-config.cmake)
  return()
endif()

cmake_minimum_required(VERSION 4.4)
project(cudahost VERSION 0.8.0 LANGUAGES CXX)
if(WIN32)
  enable_language(RC)
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

option(CUDAHOST_TESTS "Build the tests" ON)
option(CUDAHOST_FUZZ "Build the fuzzer, which needs clang" OFF)

include(cmake/compiler_check.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)
include(cmake/build_time.cmake)
add_subdirectory(src)
include(cmake/packages.cmake)

if(CUDAHOST_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
