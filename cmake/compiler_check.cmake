# Checks features and not a version, because clang's depend on the standard library that it finds.
if(cxx_std_23 IN_LIST CMAKE_CXX_COMPILE_FEATURES)
  try_compile(has_cxx23_library SOURCE_FROM_CONTENT features.cpp [[
#include <version>
#if __cpp_lib_expected < 202211L || !__cpp_lib_ranges_contains || !__cpp_lib_ranges_enumerate || !__cpp_lib_ranges_zip
#error The C++23 library is incomplete.
#endif
int main() {}
]] NO_CACHE)
endif()
if(NOT has_cxx23_library)
  message(FATAL_ERROR "cudahost needs the C++23 of GCC 13, MSVC 14.44 or later, which ${CMAKE_CXX_COMPILER} "
    "(${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}) lacks: set CXX to a newer compiler and delete "
    "${PROJECT_BINARY_DIR}.")
endif()
