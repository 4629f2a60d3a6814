# Every library is linked into the executable, so that it is one file on both systems.
set(CUDAHOST_DEPENDENCIES "" CACHE PATH "The directory that scripts/install fills; empty to use installed packages")

find_package(Threads REQUIRED)
add_library(cudahost_dependencies INTERFACE)
target_link_libraries(cudahost_dependencies INTERFACE Threads::Threads)

if(CUDAHOST_DEPENDENCIES)
  set(sources ${CUDAHOST_DEPENDENCIES})
  add_library(cudahost_compiled_dependencies STATIC
    ${sources}/fmtlib/src/format.cc ${sources}/libedlib/edlib/src/edlib.cpp ${sources}/pugixml/src/pugixml.cpp)
  set_target_properties(cudahost_compiled_dependencies PROPERTIES COMPILE_WARNING_AS_ERROR OFF UNITY_BUILD OFF)
  target_include_directories(cudahost_compiled_dependencies SYSTEM
    PUBLIC ${sources}/include ${sources}/fmtlib/include ${sources}/libedlib/edlib/include ${sources}/pugixml/src)
  target_link_libraries(cudahost_dependencies INTERFACE cudahost_compiled_dependencies)
else()
  foreach(package Boost CLI11 edlib fmt nlohmann_json pugixml)
    find_package(${package} CONFIG REQUIRED)
  endforeach()
  find_path(XXHASH_INCLUDE xxhash.h REQUIRED)
  # Its CMake package would link a shared library.
  find_path(TOMLPLUSPLUS_INCLUDE toml++/toml.h REQUIRED)
  target_include_directories(cudahost_dependencies SYSTEM INTERFACE ${XXHASH_INCLUDE} ${TOMLPLUSPLUS_INCLUDE})
  target_link_libraries(cudahost_dependencies
    INTERFACE Boost::headers CLI11::CLI11 edlib::edlib fmt::fmt nlohmann_json::nlohmann_json pugixml::pugixml)
endif()

target_compile_definitions(cudahost_dependencies INTERFACE BOOST_PROCESS_USE_STD_FS)
if(WIN32)
  target_compile_definitions(cudahost_dependencies INTERFACE _WIN32_WINNT=0x0A00 NOMINMAX WIN32_LEAN_AND_MEAN)
  # Only headers of Boost are used, and with MSVC they would ask for its libraries.
  target_compile_definitions(cudahost_dependencies INTERFACE $<$<CXX_COMPILER_ID:MSVC>:BOOST_ALL_NO_LIB>)
  target_link_libraries(cudahost_dependencies INTERFACE ntdll userenv ws2_32)
else()
  target_link_libraries(cudahost_dependencies INTERFACE ${CMAKE_DL_LIBS})
endif()
