// Which projects a choice reaches, by MSBuild's own evaluation.
#include <algorithm>

#include "support/visual_studio.hpp"

namespace cudahost::tests {
namespace {

using Scopes = VisualStudioTest;
using ExclusiveScopes = VisualStudioTest;

auto uses(const std::string& host) { return HasSubstr("\\shims\\" + host); }
auto is_stock() { return ::testing::AllOf(HasSubstr("--use-local-env -ccbin"), Not(HasSubstr("shims"))); }

TEST_F(ExclusiveScopes, TheNarrowerWins) {
  const Strings projects{"a.vcxproj", "outer/a.vcxproj", "outer/inner/a.vcxproj"};
  for (const std::string& project : projects) write_project(project);
  ASSERT_THAT(apply({"--project", "outer/inner", "--host", "clang-cl@22"}), ExitsWithSuccess());
  ASSERT_THAT(apply({"--project", "outer", "--host", "msvc@14.39"}), ExitsWithSuccess());
  ASSERT_THAT(apply({"--user", "--host", "clang-cl@19"}), ExitsWithSuccess());
  ASSERT_THAT(apply({"--machine", "--host", "msvc@14.44"}), ExitsWithSuccess());
  ASSERT_THAT(apply({"--in-place", "--host", "clang-cl@22"}), ExitsWithSuccess());
  ASSERT_THAT(evaluate(projects), ExitsWithSuccess());
  EXPECT_THAT(read_evaluated_properties(projects[0])["kernel"], uses("clang-cl-19"));
  EXPECT_THAT(read_evaluated_properties(projects[1])["kernel"], uses("msvc-14.39"));
  EXPECT_THAT(read_evaluated_properties(projects[2])["kernel"], uses("clang-cl-22"));

  ASSERT_THAT(run_cudahost({"rollback", "--all"}), ExitsWithSuccess());
  EXPECT_THAT(evaluate_compile_command(projects[2]), uses("msvc-14.44"));
  ASSERT_THAT(apply({"--user"}), ExitsWithSuccess());
  EXPECT_THAT(evaluate_compile_command(projects[0]), is_stock());
}

TEST_F(Scopes, WithNoHostEachProjectFollowsItsToolset) {
  write_project("msvc.vcxproj");
  write_project("bundled.vcxproj", {.toolset = "ClangCL",
                                    .globals = fmt::format(R"(<LLVMInstallDir>{}\VC\Tools\Llvm</LLVMInstallDir>)",
                                                           to_windows_path(kVisualStudio))});
  write_project("own.vcxproj",
                {.toolset = "ClangCL", .globals = R"(<LLVMInstallDir>c:/program files/LLVM/</LLVMInstallDir>)"});
  write_project("intel.vcxproj", {.toolset = "Intel C++ Compiler 2025"});
  ASSERT_THAT(apply({}), ExitsWithSuccess("for ClangCL"));
  ASSERT_THAT(evaluate({"msvc.vcxproj", "bundled.vcxproj", "own.vcxproj"}), ExitsWithSuccess());
  EXPECT_THAT(read_evaluated_properties("msvc.vcxproj")["kernel"], is_stock());
  EXPECT_THAT(read_evaluated_properties("bundled.vcxproj")["kernel"], uses("clang-cl-19"));
  EXPECT_THAT(read_evaluated_properties("own.vcxproj")["kernel"], uses("clang-cl-22"));
  EXPECT_THAT(evaluate({"intel.vcxproj"}),
              ExitsWithCode(1, "has not set one up for the toolset 'Intel C++ Compiler 2025'"));
}

TEST_F(Scopes, AToolsetLimitsAChoiceWhateverItsNameHolds) {
  const std::string awkward = "x'$(y)%41;<&>\u00e9 `*` @(z)";
  write_project("named.vcxproj", {.toolset = awkward});
  write_project("other.vcxproj");
  ASSERT_THAT(apply({"--toolset", awkward, "--host", "clang-cl@22"}), ExitsWithSuccess());
  ASSERT_THAT(evaluate({"named.vcxproj", "other.vcxproj"}), ExitsWithSuccess());
  EXPECT_THAT(read_evaluated_properties("named.vcxproj")["kernel"], uses("clang-cl-22"));
  EXPECT_THAT(read_evaluated_properties("other.vcxproj")["kernel"], is_stock());

  ASSERT_THAT(apply({"--host", "clang-cl@19"}), ExitsWithSuccess());
  ASSERT_THAT(evaluate({"named.vcxproj", "other.vcxproj"}), ExitsWithSuccess());
  EXPECT_THAT(read_evaluated_properties("named.vcxproj")["kernel"], uses("clang-cl-22"));
  EXPECT_THAT(read_evaluated_properties("other.vcxproj")["kernel"], uses("clang-cl-19"));
}

TEST_F(Scopes, AProjectOrAFileOptsOutAndAnOwnCcbinGivesWay) {
  write_project("project.vcxproj", {.globals = "<CudaHostEnabled>false</CudaHostEnabled>"});
  write_project("files.vcxproj", {.body = R"(<ItemGroup>
    <CudaCompile Include="kernel.cu"><AdditionalOptions>-lineinfo -ccbin "C:\a b" -G</AdditionalOptions></CudaCompile>
    <CudaCompile Include="plain.cu"><CudaHostEnabled>false</CudaHostEnabled></CudaCompile></ItemGroup>)"});
  ASSERT_THAT(evaluate({"project.vcxproj", "files.vcxproj"}), ExitsWithSuccess());
  const EvaluatedProperties stock_project = read_evaluated_properties("project.vcxproj");
  EvaluatedProperties stock_files = read_evaluated_properties("files.vcxproj");

  ASSERT_THAT(apply({"--host", "clang-cl@22"}), ExitsWithSuccess());
  ASSERT_THAT(evaluate({"project.vcxproj", "files.vcxproj"}),
              ExitsWithSuccess("takes the place of the -ccbin in the options of kernel.cu"));
  EXPECT_EQ(read_evaluated_properties("project.vcxproj"), stock_project);
  EvaluatedProperties files = read_evaluated_properties("files.vcxproj");
  for (const char* name : {"plain", "plain driver", "plain clean"}) EXPECT_EQ(files[name], stock_files[name]);
  EXPECT_THAT(files["kernel"], uses("clang-cl-22"));
  EXPECT_EQ(files["kernel options"], "-lineinfo  -G");
}

TEST_F(Scopes, OtherProjectsGetNoPropertyAndNoMetadata) {
  write_project("src/plain.vcxproj", {.props = ""});
  scratch_.write("src/sharp.csproj",
                 R"(<Project><Import Project="$(MSBuildToolsPath)\Microsoft.CSharp.targets" /></Project>)");
  ASSERT_THAT(apply({"--host", "clang-cl@22"}), ExitsWithSuccess());
  ASSERT_THAT(apply({"--project", "src", "--host", "clang-cl@19"}), ExitsWithSuccess());
  write_project("src/cuda.vcxproj");
  // A diagnostic log lists every property and item after evaluation.
  const auto sets_something = [&](const std::string& project) {
    const std::string log = run_msbuild({"-v:diag", "-t:GetFrameworkPaths", project}).output;
    const auto all = split_lines(log);
    return std::ranges::any_of(all, [](std::string_view line) {
      return trim_whitespace(line).substr(0, trim_whitespace(line).find_first_of(" \"")).contains("CudaHost") &&
             line.contains(" = ");
    });
  };
  EXPECT_TRUE(sets_something("src/cuda.vcxproj"));
  EXPECT_FALSE(sets_something("src/plain.vcxproj"));
  EXPECT_FALSE(sets_something("src/sharp.csproj"));
}

TEST_F(Scopes, DirectoryBuildTargetsAboveWithinAndBelowKeepWorking) {
  const auto marks = [](const std::string& mark) {
    return fmt::format("<Project><PropertyGroup><Mark>{}</Mark></PropertyGroup></Project>", mark);
  };
  const std::string top = "a & b; 50% $x 'y' [z] (\u00e9)";
  const Strings projects{top + "/new/a.vcxproj", top + "/new/below/a.vcxproj", top + "/own/a.vcxproj"};
  for (const std::string& project : projects) write_project(project);
  scratch_.write(top + "/Directory.Build.targets", marks("above"));
  scratch_.write(top + "/new/below/directory.build.TARGETS", marks("below"));
  scratch_.write(top + "/own/Directory.Build.targets", marks("own"));
  for (const char* directory : {"/new", "/own"})
    ASSERT_THAT(apply({"--project", top + directory, "--host", "clang-cl@22"}), ExitsWithSuccess());

  ASSERT_THAT(evaluate(projects), ExitsWithSuccess());
  const Strings expected{"above", "below", "own"};
  for (size_t index = 0; index < projects.size(); ++index) {
    EXPECT_EQ(read_evaluated_properties(projects[index])["mark"], expected[index]);
    EXPECT_THAT(read_evaluated_properties(projects[index])["kernel"], uses("clang-cl-22"));
  }
  ASSERT_THAT(run_cudahost({"rollback", "--project", top + "/new"}), ExitsWithSuccess());
  EXPECT_THAT(evaluate_compile_command(projects[2]), uses("clang-cl-22"));
}

TEST_F(Scopes, ACommittedOverlayNamesNoPathAndTellsATeammateWhatToRun) {
  write_project("src/a.vcxproj");
  ASSERT_THAT(apply({"--project", "src", "--host", R"(C:\Program Files\LLVM\bin\clang-cl.exe)"}), ExitsWithSuccess());
  const Snapshot committed = take_snapshot(scratch_.path("src"));
  for (const auto& [name, bytes] : committed) EXPECT_THAT(to_lower_ascii(bytes), Not(HasSubstr("c:\\"))) << name;

  environment_.set("CUDAHOST_HOME", "");
  EXPECT_THAT(evaluate({"src/a.vcxproj"}), ExitsWithCode(1, "Run: cudahost apply --project . --host clang-cl@22"));
  ASSERT_THAT(apply({"--project", "src"}), ExitsWithSuccess("clang-cl@22"));
  EXPECT_EQ(take_snapshot(scratch_.path("src")), committed);
  EXPECT_THAT(evaluate_compile_command("src/a.vcxproj"), uses("clang-cl-22"));
}

TEST_F(Scopes, ExecReachesMsbuildAndKeepsAnotherToolsImport) {
  write_project("a.vcxproj");
  scratch_.write("other.targets", "<Project><PropertyGroup><Mark>other</Mark></PropertyGroup></Project>");
  variables_["ForceImportAfterCppTargets"] = to_windows_path("other.targets");
  ASSERT_THAT(run_cudahost({"exec", "--host", "clang-cl@19", "--",
                            to_windows_path(fs::path(kVisualStudio) / "MSBuild/Current/Bin/MSBuild.exe"), "-t:Show",
                            "a.vcxproj"}),
              ExitsWithSuccess());
  EXPECT_THAT(read_evaluated_properties("a.vcxproj")["kernel"], uses("clang-cl-19"));
  EXPECT_EQ(read_evaluated_properties("a.vcxproj")["mark"], "other");
}

}  // namespace
}  // namespace cudahost::tests
