#include "base/text_file.hpp"
#include "support/diagnosis.hpp"
#include "support/end_to_end.hpp"

namespace cudahost::tests {
namespace {

constexpr const char* kExplainStudio = R"(C:\Program Files\Microsoft Visual Studio\2022\Community\)";

// Each failure is caused with the real tools, and each fix is followed.
class SlowWindowsExplain : public WindowsTest {
 protected:
  SlowWindowsExplain() { scratch_.write("k.cu", "__global__ void kernel() {}\n"); }

  Diagnosis expect_failure(const ProcessResult& build, const std::string& code) {
    EXPECT_NE(build.status, 0);
    Diagnosis diagnosis = explain(build);
    EXPECT_EQ(diagnosis.codes, Strings{code}) << build.output << build.errors;
    return diagnosis;
  }

  void expect_clean_success(const ProcessResult& build) {
    EXPECT_THAT(build, ExitsWithSuccess());
    EXPECT_EQ(explain(build).codes, Strings{});
  }

  void expect_exec_fixes(const Strings& build, const std::string& code) {
    expect_clean_success(run_cudahost(expect_failure(run(build), code).command_for(build)));
  }

  // As in a developer prompt.
  ProcessResult run_in_prompt(const std::string& line, const std::string& cuda = "13.0") {
    Strings arguments{"exec", "--cuda", cuda, "--"};
    for (const std::string_view word : split(line, " ")) arguments.emplace_back(word);
    return run_cudahost(arguments);
  }
};

TEST_F(SlowWindowsExplain, ClNotOnPath) { expect_exec_fixes({"nvcc", "-c", "k.cu"}, "cl-not-on-path"); }

TEST_F(SlowWindowsExplain, ClangClAsTheHost) {
  expect_exec_fixes({"nvcc", "-c", "k.cu", "-ccbin", R"(C:\Program Files\LLVM\bin\clang-cl.exe)"}, "host-not-msvc");
}

TEST_F(SlowWindowsExplain, VisualStudiosOwnClangClByItsSymptoms) {
  expect_exec_fixes(
      {"nvcc", "-ptx", "k.cu", "-ccbin", kExplainStudio + std::string(R"(VC\Tools\Llvm\x64\bin\clang-cl.exe)")},
      "host-not-msvc");
}

TEST_F(SlowWindowsExplain, TwoClExe) {
  const std::string tools = kExplainStudio + std::string(R"(VC\Tools\MSVC\)");
  const std::string older = tools + R"(14.39.33519\bin\Hostx64\x64)";
  scratch_.write("build.cmd", fmt::format("@set \"PATH={}14.44.35207\\bin\\Hostx64\\x64;%PATH%\"\r\n"
                                          "@nvcc --use-local-env -E k.cu -o k.ii -ccbin \"{}\"\r\n",
                                          tools, older));
  const Diagnosis diagnosis = expect_failure(run({"cmd", "/c", "build.cmd"}), "ccbin-path-mismatch");
  EXPECT_THAT(diagnosis.command_for(), testing::Contains("msvc@14.39"));
  expect_clean_success(run_cudahost(diagnosis.command_for({"nvcc", "-E", "k.cu", "-o", "k.ii", "-ccbin", older})));
}

TEST_F(SlowWindowsExplain, TheTraditionalPreprocessor) {
  scratch_.write("k.cu", "#include <cuda/std/cstddef>\n");
  const std::string line = "nvcc -std=c++17 -E k.cu -o k.ii";
  EXPECT_THAT(expect_failure(run_in_prompt(line, "13.5"), "traditional-preprocessor").text,
              HasSubstr("-Xcompiler=/Zc:preprocessor"));
  expect_clean_success(run_in_prompt(line + " -Xcompiler=/Zc:preprocessor", "13.5"));
}

TEST_F(SlowWindowsExplain, TheLibrarysFloorAsAnOlderNvccWouldMeetIt) {
  scratch_.write("a.cpp", "#include <cstddef>\n");
  const std::string line = "cl -c a.cpp -D__CUDACC__ -D__CUDACC_VER_MAJOR__=12 -D__CUDACC_VER_MINOR__=1";
  EXPECT_THAT(expect_failure(run_in_prompt(line), "stl-needs-newer-cuda").text, HasSubstr("MSVC 14.39"));
  expect_clean_success(run_in_prompt(line + " -D_ALLOW_COMPILER_AND_STL_VERSION_MISMATCH"));
}

TEST_F(SlowWindowsExplain, AnMsvcOrAClangThatClaimsAnotherVersion) {
  const ProcessResult too_new = run_in_prompt("nvcc -E k.cu -o k.ii -Xcompiler /U_MSC_VER,/D_MSC_VER=1950");
  EXPECT_THAT(expect_failure(too_new, "msvc-too-new").text, HasSubstr("CUDA 13.0 accepts MSVC"));

  scratch_.write("a.cpp", "#include <cstddef>\n");
  const ProcessResult build = run_cudahost({"exec", "--", R"(C:\Program Files\LLVM\bin\clang-cl.exe)", "-c", "a.cpp",
                                            "-U__clang_major__", "-D__clang_major__=18"});
  EXPECT_THAT(expect_failure(build, "stl-needs-newer-clang").command_for(), testing::Contains("clang-cl@19"));
}

TEST_F(SlowWindowsExplain, ATemporaryDirectoryWithAnAccent) {
  const std::string directory = to_windows_path(scratch_.write("Ren\u00e9e/any").parent_path());
  const auto with_that_directory = [&](Strings arguments, const Strings& command) {
    arguments.insert(arguments.begin(), {"cmake", "-E", "env", "TEMP=" + directory, "TMP=" + directory});
    append(arguments, command);
    return run(arguments);
  };
  const Strings build{"nvcc", "-ptx", "k.cu", "-ccbin",
                      kExplainStudio + std::string(R"(VC\Tools\MSVC\14.44.35207\bin\Hostx64\x64)")};
  const Strings fix = expect_failure(with_that_directory({}, build), "non-ascii-path").command_for(build);
  expect_clean_success(with_that_directory({get_windows_program_path()}, fix));
}

TEST_F(SlowWindowsExplain, ASourceDirectoryOutsideTheCodePage) {
  scratch_.write("\u6f22\u5b57/k.cu", scratch_.read("k.cu"));
  EXPECT_THAT(expect_failure(run_in_prompt("nvcc -ptx \u6f22\u5b57/k.cu"), "non-ascii-path").text,
              HasSubstr("Move the sources"));
  expect_clean_success(run_in_prompt("nvcc -ptx k.cu"));
}

TEST_F(SlowWindowsExplain, StdIsinfInAKernel) {
  const std::string source = "#include <cmath>\n__global__ void kernel(float* x) { *x = std::isinf(*x); }\n";
  scratch_.write("k.cu", source);
  expect_failure(run_in_prompt("nvcc -ptx k.cu"), "std-math-host-only");
  scratch_.write("k.cu", replace_all(source, "std::", "::"));
  expect_clean_success(run_in_prompt("nvcc -ptx k.cu"));
}

TEST_F(SlowWindowsExplain, TwoRuntimeLibraries) {
  scratch_.write("main.cpp", "#include <yvals.h>\nint main() {}\n");
  ASSERT_THAT(run_in_prompt("cl -c -MD main.cpp"), ExitsWithSuccess());
  scratch_.write("k.cu", "#include <yvals.h>\n__global__ void kernel() {}\n");
  EXPECT_THAT(expect_failure(run_in_prompt("nvcc k.cu main.obj"), "runtime-library-mismatch").text,
              HasSubstr("-Xcompiler=/MD`"));
  expect_clean_success(run_in_prompt("nvcc k.cu main.obj -Xcompiler=/MD"));
}

TEST_F(SlowWindowsExplain, OpenClsHeaderAndLibrary) {
  scratch_.write("a.c", "#include <CL/cl.h>\nint main() { cl_uint n; return clGetPlatformIDs(0, 0, &n); }\n");
  const Diagnosis header = expect_failure(run_in_prompt("cl a.c"), "opencl-header-missing");
  const Diagnosis library = expect_failure(run_cudahost(header.command_for({"cl", "a.c"})), "opencl-not-linked");
  expect_clean_success(run_cudahost(library.command_for({"cl", "a.c", "OpenCL.lib"})));
}

TEST_F(SlowWindowsExplain, AProjectForAToolkitThatIsNotInstalled) {
  scratch_.write("my app/a.vcxproj",
                 R"xml(<Project><Import Project="$(CUDAPropsPath)\CUDA 10.0.props" />
<Target Name="Build"><Message Text="$(CudaToolkitDir)" /></Target></Project>)xml");
  const Strings build{kExplainStudio + std::string(R"(MSBuild\Current\Bin\MSBuild.exe)"), R"(my app\a.vcxproj)"};
  environment_.set("CUDAPropsPath", kExplainStudio + std::string(R"(MSBuild\Microsoft\VC\v170\BuildCustomizations)"));
  Strings fix = expect_failure(run(build), "props-missing").command_for();
  EXPECT_EQ(Diagnosis(run_cudahost({"doctor", "--json", "my app"})).command_for(), fix);
  fix.emplace_back("--no-verify");
  ASSERT_THAT(run_cudahost(fix), ExitsWithSuccess());
  expect_clean_success(run(build));
  EXPECT_THAT(run_cudahost({"doctor", "my app"}), ExitsWithSuccess("Nothing found"));
}

TEST_F(SlowWindowsExplain, ReadsStandardInputAsBytes) {
  // U+011A holds Ctrl-Z, where text mode would stop.
  scratch_.write("a.log", TextFile("\xFF\xFE").encode("\u011a\r\nNo CUDA toolset found.\r\n"));
  scratch_.write("explain.cmd", fmt::format("@\"{}\" explain < a.log\r\n", get_windows_program_path()));
  EXPECT_THAT(run({"cmd", "/c", "explain.cmd"}), ExitsWithCode(1, "apply --integrate --cuda 13.0"));
}

}  // namespace
}  // namespace cudahost::tests
