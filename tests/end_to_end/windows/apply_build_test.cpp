// What an applied choice does to a real build: MSBuild runs nvcc.exe, and the object says who made it.
#include "platform/files.hpp"
#include "support/visual_studio.hpp"

namespace cudahost::tests {
namespace {

class SlowAppliedBuild : public VisualStudioTest {
 protected:
  void write_app() {
    write_project("my app/app.vcxproj");
    scratch_.write("my app/kernel.cu", "__global__ void kernel() {}\nint main() { return 42; }\n");
  }

  std::string build() {
    const ProcessResult process_result = run_msbuild({R"(my app\app.vcxproj)"});
    return process_result.status == 0 ? read_producer_signature(kObject) : process_result.output;
  }

  static constexpr const char* kObject = "my app/app/x64/kernel.cu.obj";
};
using ExclusiveAppliedBuild = SlowAppliedBuild;

TEST_F(SlowAppliedBuild, AProjectGetsAClangObjectThatRunsAndRollsBackByteForByte) {
  write_app();
  const Snapshot before = take_snapshot(scratch_.path("my app"));
  ASSERT_THAT(run_cudahost({"apply", "--project", "my app", "--host", "clang-cl@22"}),
              ExitsWithSuccess("with nvcc directly"));
  ASSERT_THAT(build(), HasSubstr("clang version 22"));
  ASSERT_THAT(
      run_cudahost({"exec", "--", "nvcc", "-Xcompiler", "/MD", R"(app\x64\kernel.cu.obj)", "-o", R"(app\app.exe)"},
                   "my app"),
      ExitsWithSuccess());
  EXPECT_THAT(run({to_windows_path("my app/app/app.exe")}), ExitsWithCode(42));

  for (const char* output_directory : {"my app/app", "my app/obj"}) fs::remove_all(scratch_.path(output_directory));
  ASSERT_THAT(run_cudahost({"rollback"}), ExitsWithSuccess("clang-cl@22"));
  EXPECT_EQ(take_snapshot(scratch_.path("my app")), before);
}

TEST_F(SlowAppliedBuild, AUsersChangeOfHostRecompilesAndAnUnchangedOneDoesNot) {
  write_app();
  ASSERT_THAT(apply({"--host", "clang-cl@22"}), ExitsWithSuccess());
  ASSERT_THAT(build(), HasSubstr("clang version 22"));
  const std::string stamp = get_file_stamp(scratch_.path(kObject));
  ASSERT_THAT(apply({"--host", "clang-cl@22"}), ExitsWithSuccess("Already applied"));
  build();
  EXPECT_EQ(get_file_stamp(scratch_.path(kObject)), stamp);

  ASSERT_THAT(apply({"--host", "msvc@14.39"}), ExitsWithSuccess());
  variables_["CUDAHOST_TRACE"] = to_windows_path("trace.txt");
  ASSERT_THAT(build(), HasSubstr("MSVC"));
  EXPECT_THAT(scratch_.read("trace.txt"), HasSubstr(R"(\14.39.33519\bin\Hostx64\x64\cl.exe)"));
  EXPECT_THAT(scratch_.read("trace.txt"), Not(HasSubstr("14.44")));
}

TEST_F(ExclusiveAppliedBuild, TheMachinesChoiceGivesAClangObjectFromAShimOutsideTheUsersHome) {
  write_app();
  ASSERT_THAT(apply({"--machine", "--host", "clang-cl@22"}), ExitsWithSuccess());
  EXPECT_THAT(build(), HasSubstr("clang version 22"));
  EXPECT_FALSE(directory_exists(scratch_.path("Jos\u00e9/home/shims")));
  EXPECT_THAT(run_cudahost({"rollback"}), ExitsWithSuccess("only `cudahost rollback --machine`"));
  EXPECT_THAT(run_cudahost({"status"}), ExitsWithSuccess("For this machine: clang-cl@22"));
}

TEST_F(SlowAppliedBuild, ExecWithNoHostLeavesAProjectTheCompilerOfItsToolset) {
  scratch_.write("app/kernel.cu", "__global__ void kernel() {}\n");
  write_project("app/a.vcxproj", {.toolset = "ClangCL"});
  ASSERT_THAT(apply({}), ExitsWithSuccess());
  ASSERT_THAT(run_cudahost({"exec", "--", "msbuild", R"(app\a.vcxproj)"}), ExitsWithSuccess());
  EXPECT_THAT(run_cudahost({"audit", "--host", "clang-cl", "app"}), ExitsWithSuccess("kernel"));
}

}  // namespace
}  // namespace cudahost::tests
