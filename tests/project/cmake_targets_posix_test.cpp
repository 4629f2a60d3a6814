#include "project/cmake_targets.hpp"

#include "platform/files.hpp"
#include "platform/process.hpp"
#include "support/test_directory.hpp"

namespace cudahost::tests {
namespace {

class CMakeTargetFlagsTest : public ::testing::TestWithParam<const char*> {};

TEST_P(CMakeTargetFlagsTest, TheReplyAndTheGeneratedFilesGiveTheSameFlags) {
  TestDirectory scratch;
  scratch.write("main.cpp");
  scratch.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
set(CMAKE_CXX_COMPILER_FORCED ON)
project(app CXX)
add_executable(app main.cpp)
target_compile_options(app PRIVATE -Wall "-Ia b"))");
  scratch.write("build/.cmake/api/v1/query/client-editor/codemodel-v2");
  Environment environment = Environment::current();
  for (const char* variable : {"CXXFLAGS", "CMAKE_BUILD_TYPE"}) environment.set(variable, "");
  const Command configure{
      environment.find_program("cmake").value(), {"-G", GetParam(), "-B", "build"}, environment, scratch.path()};
  ASSERT_EQ(capture_output(configure).status, 0);
  const auto read_flags = [&](const char* directory) {
    return read_cmake_target_flags(scratch.path(directory))["app"].cxx_flag_lists;
  };
  const std::set<Strings> expected{Strings{"-Wall", "-Ia b"}};

  ensure_directory(scratch.path("reply only"));
  fs::copy(scratch.path("build/.cmake"), scratch.path("reply only/.cmake"), fs::copy_options::recursive);
  EXPECT_EQ(read_flags("reply only"), expected);

  fs::remove(glob_paths(scratch.path("build"), ".cmake/api/v1/reply/target-app*").at(0));
  EXPECT_EQ(read_flags("build"), expected);
}

TEST_P(CMakeTargetFlagsTest, TheGeneratedFilesGiveEachCudaSourceWithItsIncludeSettings) {
  TestDirectory scratch;
  const fs::path source = scratch.write("sub/a b.cu");
  // These settings replace CMake's detection of nvcc.
  scratch.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
project(app NONE)
file(WRITE ${CMAKE_PLATFORM_INFO_DIR}/CMakeCUDACompiler.cmake [[
  set(CMAKE_CUDA_COMPILER /bin/true)
  set(CMAKE_CUDA_COMPILER_ID NVIDIA)
  set(CMAKE_CUDA_COMPILER_VERSION 13.0)
  set(CMAKE_CUDA_STANDARD_COMPUTED_DEFAULT 17)
  set(CMAKE_CUDA_EXTENSIONS_COMPUTED_DEFAULT ON)
  set(CMAKE_CUDA_SOURCE_FILE_EXTENSIONS cu)
  set(CMAKE_CUDA_COMPILER_WORKS ON)
  set(CMAKE_CUDA_COMPILER_FORCED ON)
  set(CMAKE_CUDA_COMPILER_LOADED ON)
]])
include(${CMAKE_PLATFORM_INFO_DIR}/CMakeCUDACompiler.cmake)
set(CMAKE_CUDA_ARCHITECTURES OFF)
set(CMAKE_AR /bin/true)
enable_language(CUDA)
add_subdirectory(sub))");
  scratch.write("sub/CMakeLists.txt", R"(add_library(app OBJECT "a b.cu")
target_include_directories(app PRIVATE "my include")
target_compile_definitions(app PRIVATE SHARED=1)
set_source_files_properties("a b.cu" PROPERTIES COMPILE_OPTIONS -G))");
  const Environment environment = Environment::current();
  const ProcessResult configured = capture_output(
      {environment.find_program("cmake").value(), {"-G", GetParam(), "-B", "build"}, environment, scratch.path()});
  ASSERT_EQ(configured.status, 0) << configured.output;
  const IncludeSettings settings{{scratch.path("sub/my include")}, {"SHARED=1"}};
  EXPECT_TRUE(read_cmake_target_flags(scratch.path("build"))["app"].cuda_sources[{"-G"}] ==
              (SourceGroups{{settings, {source}}}));
}

INSTANTIATE_TEST_SUITE_P(Generators, CMakeTargetFlagsTest, ::testing::Values("Ninja", "Unix Makefiles"));

}  // namespace
}  // namespace cudahost::tests
