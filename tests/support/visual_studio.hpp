#pragma once

#include <map>
#include <string>

#include "support/end_to_end.hpp"

namespace cudahost::tests {

struct ProjectSpec {
  std::string props = R"($(VCTargetsPath)\BuildCustomizations\CUDA 13.0.props)";  // empty for a project without CUDA
  std::string toolset = "v143";
  std::string globals;
  std::string body = R"(<ItemGroup><CudaCompile Include="kernel.cu" /></ItemGroup>)";
  std::string tools_version = "Current";
};

// What MSBuild made of a project: "kernel" is the compile command of kernel.cu, and tests/msbuild names the rest.
using EvaluatedProperties = std::map<std::string, std::string>;

// A Visual Studio of the test's own, with the machine's compilers and MSBuild, and tests/msbuild for its targets.
// The user's directories are the test's own too.
class VisualStudioTest : public WindowsTest {
 protected:
  void SetUp() override;
  void TearDown() override;
  [[nodiscard]] Command command(const Strings& arguments, const fs::path& directory) const override;

  void write_project(const fs::path& name, const ProjectSpec& spec = {});
  [[nodiscard]] ProcessResult run_msbuild(Strings arguments) const;
  // Evaluates the projects in one run of MSBuild, for both platforms.
  [[nodiscard]] ProcessResult evaluate(const Strings& projects);
  [[nodiscard]] EvaluatedProperties read_evaluated_properties(const std::string& project,
                                                              const std::string& platform = "x64") const;
  // The compile command of kernel.cu.
  [[nodiscard]] std::string evaluate_compile_command(const std::string& project);

  // Adds --no-verify.
  [[nodiscard]] ProcessResult apply(Strings arguments, const fs::path& directory = {}) const;
  [[nodiscard]] std::string read_producer_signature(const fs::path& object) const;

  // Puts the stand-in for NVIDIA's targets beside the props of CUDA 13.0, where `apply` and CMake look for it.
  void install_cuda_targets();

  // Visual Studio 2013, Intel C++ XE 15.0 and CUDA 7.0, as directories whose programs are empty files.
  void install_2013();

  static fs::path get_corpus_directory();
  static constexpr const char* kInstalledVisualStudio = R"(C:\Program Files\Microsoft Visual Studio\2022\Community)";
  static constexpr const char* kVisualStudio = "programs/Microsoft Visual Studio/2022/Test";
  static constexpr const char* kTargets = "programs/Microsoft Visual Studio/2022/Test/MSBuild/Microsoft/VC/v170";
  static constexpr const char* kTargets2013 = "programs (x86)/MSBuild/Microsoft.Cpp/v4.0/V120";

  std::map<std::string, std::string> variables_;
};

}  // namespace cudahost::tests
