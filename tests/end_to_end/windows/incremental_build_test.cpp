// Which objects MSBuild compiles again, and with which compiler.
#include "platform/files.hpp"
#include "support/visual_studio.hpp"

namespace cudahost::tests {
namespace {

class IncrementalBuild : public VisualStudioTest {
 protected:
  // a.cu includes a header; b.cu opts out of the choice.
  void write_app(const std::string& toolset) {
    write_project("app.vcxproj", {.toolset = toolset, .body = R"(<ItemGroup><CudaCompile Include="a.cu" />
        <CudaCompile Include="b.cu"><CudaHostEnabled>false</CudaHostEnabled></CudaCompile></ItemGroup>)"});
    scratch_.write("a.cu", "#include <stdarg.h>\n#include \"a.h\"\n");
    scratch_.write("a.h");
    scratch_.write("b.cu");
  }

  // The names of the objects that a build compiled, or its output if it failed.
  static std::string list_compiled(const ProcessResult& build) {
    if (build.status != 0) return build.output;
    Strings names;
    for (const std::string_view line : split_lines(build.output)) {
      if (line.contains("Compiling ")) names.emplace_back(extract_between(line, "Compiling ", ".obj"));
    }
    return join_strings(names, " ");
  }
  std::string build() { return list_compiled(run_msbuild({"app.vcxproj"})); }

  // Its nvcc writes the command line to each output, and fails while fail.txt exists. The scan finds no toolkit.
  void write_app_with_fake_nvcc(const std::string& globals = "", const std::string& body = "") {
    scratch_.write("nvcc.bat",
                   "@if exist fail.txt exit /b 1\r\n"
                   "@set output=a.cu.obj\r\n"
                   "@if \"%~1\"==\"-dlink\" set output=app.device-link.obj\r\n"
                   "@echo %* >app\\x64\\%output%\r\n");
    scratch_.write("a.cu");
    write_project("app.vcxproj",
                  {.globals = globals + R"(<CudaToolkitNvccPath>.\nvcc.bat</CudaToolkitNvccPath>)", .body = body + R"(
        <PropertyGroup><CudaToolkitIncludeDir>missing</CudaToolkitIncludeDir></PropertyGroup>
        <ItemGroup><CudaCompile Include="a.cu">
          <GenerateRelocatableDeviceCode>true</GenerateRelocatableDeviceCode></CudaCompile></ItemGroup>)"});
  }

  [[nodiscard]] Paths list_cleanup_files() const { return list_directory(scratch_.path("obj")); }

  static constexpr const char* kCompileAndLink = "a.cu app.device-link";
  static constexpr const char* kDeviceLinkObject = "app/x64/app.device-link.obj";
  static constexpr const char* kObject = "app/x64/a.cu.obj";
  static constexpr const char* kStamp = "app/x64/a.cu.obj.host.cache";
};
using SlowIncrementalBuild = IncrementalBuild;

TEST_F(IncrementalBuild, APlainBuildReplacesTheObjectsOfAChoiceWhoseFilesWereRemoved) {
  write_app_with_fake_nvcc();
  ASSERT_THAT(apply({"--project", ".", "--host", "msvc@14.39"}), ExitsWithSuccess());
  ASSERT_EQ(build(), kCompileAndLink);
  EXPECT_THAT(scratch_.read(kObject), HasSubstr("shims"));

  for (const char* file : {"Directory.Build.targets", "cudahost.targets"}) fs::remove(scratch_.path(file));
  EXPECT_EQ(build(), kCompileAndLink);
  for (const char* object : {kObject, kDeviceLinkObject}) EXPECT_THAT(scratch_.read(object), Not(HasSubstr("shims")));
  EXPECT_FALSE(is_file(scratch_.path(kStamp)));
  EXPECT_EQ(list_cleanup_files(), Paths{});
}

// MSBuild 14 imports no project extensions, and the targets of CUDA 8.0 ignore the headers that they find.
TEST_F(SlowIncrementalBuild, WithoutProjectExtensionsAnObjectStaysOutOfDateUntilItIsReplaced) {
  const fs::path targets = fs::path(kTargets) / "CUDA.targets";
  scratch_.write(targets, replace_all(scratch_.read(targets), ";$(__Deps)", ""));
  write_app_with_fake_nvcc("<ImportProjectExtensionTargets>false</ImportProjectExtensionTargets>");
  ASSERT_THAT(apply({"--host", "msvc@14.39"}), ExitsWithSuccess());
  ASSERT_EQ(build(), kCompileAndLink);
  EXPECT_EQ(build(), "");
  EXPECT_FALSE(directory_exists(scratch_.path("obj")));

  ASSERT_THAT(run_cudahost({"rollback"}), ExitsWithSuccess());
  scratch_.write("fail.txt");
  EXPECT_THAT(build(), HasSubstr("MSB3073"));
  fs::remove(scratch_.path("fail.txt"));
  EXPECT_EQ(build(), kCompileAndLink);
  EXPECT_EQ(build(), "");
  EXPECT_THAT(scratch_.read("app/x64/a.cu.deps"), Not(HasSubstr("host.cache")));
}

TEST_F(SlowIncrementalBuild, AnUnwritableExtensionsDirectoryIsNoWarning) {
  write_app_with_fake_nvcc();
  scratch_.write("obj", "a file");
  ASSERT_THAT(apply({"--host", "msvc@14.39"}), ExitsWithSuccess());
  ASSERT_EQ(list_compiled(run_msbuild({"app.vcxproj", "-warnaserror"})), kCompileAndLink);
  ASSERT_THAT(run_cudahost({"rollback"}), ExitsWithSuccess());
  EXPECT_EQ(build(), kCompileAndLink);
}

TEST_F(SlowIncrementalBuild, TheDeviceLinkFollowsTheChoiceWhenEachInputOptsOut) {
  write_app_with_fake_nvcc("", R"(
      <ItemDefinitionGroup><CudaCompile><CudaHostEnabled>false</CudaHostEnabled></CudaCompile></ItemDefinitionGroup>)");
  ASSERT_EQ(build(), kCompileAndLink);
  ASSERT_THAT(apply({"--host", "msvc@14.39"}), ExitsWithSuccess());
  EXPECT_EQ(build(), "app.device-link");
  EXPECT_EQ(build(), "");
  ASSERT_THAT(run_cudahost({"rollback"}), ExitsWithSuccess());
  EXPECT_EQ(build(), "app.device-link");
  EXPECT_THAT(scratch_.read(kDeviceLinkObject), Not(HasSubstr("shims")));
}

// As in an open Visual Studio, only NVIDIA's nested build sees the overlay.
TEST_F(SlowIncrementalBuild, AnObjectThatWasCompiledBeforeAReloadIsNotTakenForTheChosenHosts) {
  write_app_with_fake_nvcc("", R"(<Target Name="AddOverlay" BeforeTargets="CudaBuild">
      <Copy SourceFiles="import.txt" DestinationFiles="Directory.Build.targets" /></Target>)");
  ASSERT_THAT(apply({"--project", ".", "--host", "msvc@14.39"}), ExitsWithSuccess());
  fs::rename(scratch_.path("Directory.Build.targets"), scratch_.path("import.txt"));
  ASSERT_EQ(build(), kCompileAndLink);
  ASSERT_THAT(scratch_.read(kObject), Not(HasSubstr("shims")));
  EXPECT_EQ(build(), kCompileAndLink);
  EXPECT_THAT(scratch_.read(kObject), HasSubstr("shims"));
}

TEST_F(SlowIncrementalBuild, UnderClangClAHeaderEditRecompilesItsFileAndSoDoesARollback) {
  write_app("ClangCL");
  EXPECT_EQ(explain(run_msbuild({"app.vcxproj"})).codes, Strings{"clangcl-breaks-nvcc"});
  scratch_.write("a.cu", "#include <stdarg.h>\n#ifdef __clang__\n#include \"a.h\"\n#endif\n");
  ASSERT_THAT(apply({}), ExitsWithSuccess("after it reloads the solution"));
  ASSERT_EQ(build(), "a.cu b.cu");
  scratch_.write("a.h", "int edited;\n");
  EXPECT_EQ(build(), "a.cu");
  EXPECT_THAT(read_producer_signature(kObject), HasSubstr("clang"));
  EXPECT_THAT(read_producer_signature("app/x64/b.cu.obj"), HasSubstr("MSVC"));

  ASSERT_THAT(run_cudahost({"rollback"}), ExitsWithSuccess());
  EXPECT_EQ(list_compiled(run_msbuild({"app.vcxproj", "-p:PlatformToolset=v143"})), "a.cu");
  EXPECT_THAT(read_producer_signature(kObject), HasSubstr("MSVC"));
}

// The project's own MSVC is usually one that the toolkit's headers reject, which would end the scan.
TEST_F(SlowIncrementalBuild, AnOlderMsvcScansTheDependenciesItself) {
  write_project("app.vcxproj", {.body = R"(<ItemGroup><CudaCompile Include="a.cu" /></ItemGroup>)"});
  scratch_.write("a.cu", "#include \"a.h\"\n");
  scratch_.write("a.h");
  ASSERT_THAT(apply({"--host", "msvc@14.39"}), ExitsWithSuccess("such as a build agent's"));
  ASSERT_EQ(build(), "a.cu");
  EXPECT_THAT(scratch_.read("app/x64/a.scan"), HasSubstr("14.39"));
  EXPECT_THAT(scratch_.read("app/x64/a.scan"), Not(HasSubstr("14.44")));
  scratch_.write("a.h", "int edited;\n");
  EXPECT_EQ(build(), "a.cu");

  ASSERT_TRUE(is_file(scratch_.path(kStamp)));
  ASSERT_THAT(run_msbuild({"app.vcxproj", "-t:Clean"}), ExitsWithSuccess());
  EXPECT_FALSE(is_file(scratch_.path(kStamp)));
  EXPECT_EQ(list_cleanup_files(), Paths{});
}

TEST_F(SlowIncrementalBuild, ExecReplacesTheObjectOfAPlainBuildAndNamesTheHostOnce) {
  write_app("v143");
  const Strings exec{"exec", "--host",  "clang-cl@22",  "--",         "msbuild",
                     "-v:m", "-tl:off", "-warnaserror", "app.vcxproj"};
  const ProcessResult first = run_cudahost(exec);
  ASSERT_EQ(list_compiled(first), "a.cu b.cu");
  EXPECT_THAT(first.output, Not(HasSubstr("redefinition")));
  EXPECT_THAT(read_producer_signature("app/x64/b.cu.obj"), HasSubstr("MSVC"));
  EXPECT_EQ(list_compiled(run_cudahost(exec)), "");

  ASSERT_EQ(build(), "a.cu");
  ASSERT_THAT(read_producer_signature(kObject), HasSubstr("MSVC"));
  EXPECT_EQ(build(), "");
  EXPECT_EQ(list_compiled(run_cudahost(exec)), "a.cu");
  EXPECT_THAT(read_producer_signature(kObject), HasSubstr("clang version 22"));
}

}  // namespace
}  // namespace cudahost::tests
