#include "binary/object_producer.hpp"
#include "support/end_to_end.hpp"

namespace cudahost::tests {
namespace {

class SlowWindowsExec : public WindowsTest {
 protected:
  [[nodiscard]] std::string read_producer_signature(const std::string& object) const {
    return read_object_producer(scratch_.path(object)).value_or(ObjectProducer{}).signature;
  }
};

TEST_F(SlowWindowsExec, FindsMsbuildInAPlainShell) {
  scratch_.write(
      "a.proj",
      R"xml(<Project><Target Name="A"><Warning Text="$(ForceImportAfterCppTargets)" /></Target></Project>)xml");
  EXPECT_THAT(run_cudahost({"exec", "--host", "clang-cl@22", "--", "msbuild", "a.proj"}),
              ExitsWithSuccess("cudahost.targets"));
}

TEST_F(SlowWindowsExec, GivesNvccTheDialectOfClangAndLeavesThatOfMsvc) {
  EXPECT_THAT(run_cudahost({"env", "--host", "clang-cl@22"}),
              ExitsWithSuccess("cl.exe -Xcudafe --no_ms_permissive,--deprecated_string_conv'"));
  EXPECT_THAT(run_cudahost({"env", "--host", "msvc"}),
              ::testing::AllOf(ExitsWithSuccess("NVCC_APPEND_FLAGS"), Not(ExitsWithSuccess("-Xcudafe"))));
}

TEST_F(SlowWindowsExec, GivesACMakeProjectClangForCudaAndLeavesItsCxxAlone) {
  scratch_.write("my app/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
project(app CXX CUDA)
add_executable(app main.cpp answer.cu))");
  scratch_.write("my app/answer.cu", "__global__ void kernel() {}\nint answer() { return 42; }\n");
  scratch_.write("my app/main.cpp", "int answer();\nint main() { return answer(); }\n");

  ASSERT_THAT(run_cudahost({"exec", "--host", "clang-cl@22", "--", "cmake", "-G", "Ninja", "-B", "build",
                            "-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_CUDA_ARCHITECTURES=75"},
                           "my app"),
              ExitsWithSuccess());
  ASSERT_THAT(run_cudahost({"exec", "--host", "clang-cl@22", "--", "cmake", "--build", "build"}, "my app"),
              ExitsWithSuccess());
  EXPECT_THAT(read_producer_signature("my app/build/CMakeFiles/app.dir/answer.cu.obj"), HasSubstr("clang version 22"));
  EXPECT_THAT(read_producer_signature("my app/build/CMakeFiles/app.dir/main.cpp.obj"), HasSubstr("MSVC"));
  EXPECT_THAT(run({to_windows_path("my app/build/app.exe")}), ExitsWithCode(42));

  EXPECT_THAT(run_cudahost({"exec", "--host", "msvc", "--", "ninja", "-C", "build"}, "my app"),
              ExitsWithCode(2, "was configured for"));
  scratch_.write("elsewhere/build.bat", "set NAME=app\r\nninja -C \"..\\my %NAME%\\build\"\r\n");
  scratch_.write("my app/main.cpp", "int main() {}\n");
  EXPECT_THAT(run_cudahost({"exec", "--host", "msvc", "--", "cmd", "/c", "build.bat"}, "elsewhere"),
              ExitsWithCode(2, "was configured for"));
}

}  // namespace
}  // namespace cudahost::tests
