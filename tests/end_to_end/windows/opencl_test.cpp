#include "platform/files.hpp"
#include "support/visual_studio.hpp"

namespace cudahost::tests {
namespace {

class SlowWindowsOpenCl : public VisualStudioTest {
 protected:
  void SetUp() override {
    VisualStudioTest::SetUp();
    if (IsSkipped()) return;
    write_project("src/app.vcxproj", {.props = ""});
    for (const char* part : {"common", "opencl_kernel"})
      fs::copy(get_repository_root() / "samples" / part, scratch_.path("src") / part);
  }

  // Turns a list as MSBuild evaluated it into options.
  Strings options(const std::string& platform, const std::string& setting, const std::string& prefix) {
    const std::string list = read_evaluated_properties("src/app.vcxproj", platform)[setting];
    Strings result;
    for (const std::string_view value : split(list, ";")) result.push_back(prefix + std::string(value));
    return result;
  }

  ProcessResult run_in_developer_prompt(Strings arguments) {
    arguments.insert(arguments.begin(), {"exec", "--host", "msvc", "--"});
    return run_cudahost(arguments);
  }

  ProcessResult build_as_evaluated() {
    EXPECT_THAT(evaluate({"src/app.vcxproj"}), ExitsWithSuccess());
    Strings arguments{"cl", "/nologo", "/EHsc", R"(src\opencl_kernel\main.cpp)"};
    append(arguments, options("x64", "include", "/I"));
    arguments.emplace_back("/link");
    append(arguments, options("x64", "folders", "/LIBPATH:"));
    append(arguments, options("x64", "libraries", ""));
    // A home with nothing applied, so that only MSBuild's settings count.
    const std::string home = environment_.get("CUDAHOST_HOME");
    environment_.set("CUDAHOST_HOME", to_windows_path("other home"));
    ProcessResult process_result = run_in_developer_prompt(arguments);
    environment_.set("CUDAHOST_HOME", home);
    return process_result;
  }

  ProcessResult link_32_bits(const std::string& platform) {
    Strings arguments{"link",    "/nologo", "/machine:x86", "/nodefaultlib", "/entry:start", "/subsystem:console",
                      "call.obj"};
    append(arguments, options(platform, "folders", "/LIBPATH:"));
    append(arguments, options(platform, "libraries", ""));
    return run_in_developer_prompt(arguments);
  }
};

TEST_F(SlowWindowsOpenCl, ApplyMakesAPlainProjectBuildAndRunOnBothPlatforms) {
  EXPECT_THAT(build_as_evaluated(), ExitsWithCode(2, "CL/cl.h"));
  write_project("src/cuda.vcxproj");
  ASSERT_THAT(apply({"--opencl"}), ExitsWithSuccess("Win32 projects get"));
  ASSERT_THAT(build_as_evaluated(), ExitsWithSuccess());
  EXPECT_THAT(run({to_windows_path("main.exe")}), ExitsWithSuccess("the kernel passed"));
  EXPECT_THAT(evaluate_compile_command("src/cuda.vcxproj"), Not(HasSubstr("shims")));

  scratch_.write("call.c",
                 "int __stdcall clGetPlatformIDs(unsigned, void*, unsigned*);\nint start(void) { return "
                 "clGetPlatformIDs(0, 0, 0); }\n");
  ASSERT_THAT(run({R"(C:\Program Files\LLVM\bin\clang-cl.exe)", "--target=i686-pc-windows-msvc", "/c", "call.c"}),
              ExitsWithSuccess());
  EXPECT_THAT(link_32_bits("x64").output, HasSubstr("unresolved external symbol _clGetPlatformIDs@12"));
  EXPECT_THAT(link_32_bits("Win32"), ExitsWithSuccess());
}

TEST_F(SlowWindowsOpenCl, AProjectPointsAtItsCopyAndATeammateIsToldWhatToRun) {
  ASSERT_THAT(apply({"--project", "src", "--opencl", "--copy-to", "my OpenCL (\u00e9)", "--host", "clang-cl@22"}),
              ExitsWithSuccess());
  ASSERT_THAT(apply({"--project", "src", "--host", "clang-cl@19"}), ExitsWithSuccess("OpenCL"));
  ASSERT_THAT(build_as_evaluated(), ExitsWithSuccess());
  EXPECT_EQ(options("Win32", "folders", ""), Strings{to_windows_path("my OpenCL (\u00e9)/lib/Win32")});

  const std::string home = environment_.get("CUDAHOST_HOME");
  environment_.set("CUDAHOST_HOME", "");
  EXPECT_THAT(run_msbuild({"src/app.vcxproj"}), ExitsWithCode(1, "cudahost apply --project . --opencl"));
  environment_.set("CUDAHOST_HOME", home);
  ASSERT_THAT(run_cudahost({"rollback", "--all"}), ExitsWithSuccess());
  EXPECT_FALSE(directory_exists(scratch_.path("my OpenCL (\u00e9)")));
}

TEST_F(SlowWindowsOpenCl, ExecServesAPlainCompilerLineAndTheChainHolds) {
  EXPECT_THAT(run_cudahost({"exec", "--opencl", "--", "cl", "/EHsc", R"(src\opencl_kernel\main.cpp)", "OpenCL.lib"}),
              ExitsWithSuccess());
  EXPECT_THAT(run_cudahost({"opencl"}), ExitsWithSuccess("for 32 bits"));
}

}  // namespace
}  // namespace cudahost::tests
