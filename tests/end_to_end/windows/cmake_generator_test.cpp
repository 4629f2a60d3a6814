#include "support/diagnosis.hpp"
#include "support/visual_studio.hpp"

namespace cudahost::tests {
namespace {

// CMake's own Visual Studio generator, over the stand-in targets.
class SlowStudioGenerator : public VisualStudioTest {
 protected:
  void write_cmake_project(const std::string& before_project, const std::string& after_project = {}) {
    scratch_.write("app/kernel.cu", "__global__ void kernel() {}\n");
    scratch_.write("app/CMakeLists.txt", fmt::format("cmake_minimum_required(VERSION 3.25)\n{}\nproject(app CUDA)\n{}\n"
                                                     "add_library(app OBJECT kernel.cu)\n",
                                                     before_project, after_project));
  }

  ProcessResult configure() {
    return run({"cmake", "--fresh", "-S", "app", "-B", "build", "-G", "Visual Studio 17 2022",
                "-DCMAKE_GENERATOR_INSTANCE=" + to_windows_path(kVisualStudio) + ",version=17.99.0.0",
                "-DCUDAHOST_PROGRAM=" + program_});
  }
};
using ExclusiveStudioGenerator = SlowStudioGenerator;

TEST_F(SlowStudioGenerator, TheModuleGivesTheHostToTheProjectAndToItsChecks) {
  install_cuda_targets();
  fs::copy(get_repository_root() / "cmake/cudahost-config.cmake", scratch_.path());
  write_cmake_project(
      "include(../cudahost-config.cmake)\ncudahost_use(HOST clang-cl@22 CUDA 13.0)",
      "include(CheckSourceCompiles)\ncheck_source_compiles(CUDA \"int main() { return __clang__; }\" IS_CLANG)");
  ASSERT_THAT(configure(), ExitsWithSuccess("IS_CLANG - Success"));
  ASSERT_THAT(run({"cmake", "--build", "build", "--target", "app"}), ExitsWithSuccess());
  EXPECT_THAT(run_cudahost({"audit", "--host", "clang-cl@22", R"(build\app.dir)"}), ExitsWithSuccess("kernel"));
}

TEST_F(ExclusiveStudioGenerator, NoCudaToolsetIsExplainedAndCured) {
  fs::remove_all(scratch_.path(kTargets) / "BuildCustomizations");
  // nvcc compares this path with the one that the machine's own developer prompt sets up.
  variables_["VCInstallDir"] = kInstalledVisualStudio + std::string(R"(\VC\)");
  write_cmake_project("");
  const Diagnosis diagnosis = explain(configure());
  ASSERT_EQ(diagnosis.codes, Strings{"no-cuda-toolset"});

  ASSERT_THAT(run_cudahost(diagnosis.command_for()), ExitsWithSuccess());
  install_cuda_targets();
  const ProcessResult cured = configure();
  EXPECT_THAT(cured, ExitsWithSuccess());
  EXPECT_EQ(explain(cured).codes, Strings{});
}

}  // namespace
}  // namespace cudahost::tests
