#include "base/text_file.hpp"
#include "platform/files.hpp"
#include "support/doctor_fixture.hpp"

namespace cudahost::tests {
namespace {

class DoctorOnWindows : public DoctorTest {
 protected:
  DoctorOnWindows()
      : DoctorTest(true), toolkit_(machine_.add_toolkit("12.8", 1950)), cl_(machine_.add_msvc("14.44.35207")) {
    machine_.add_msbuild_integration("12.8");
  }

  fs::path write_project(const std::string& body, const std::string& cuda = "12.8",
                         const std::string& toolset = "v143") {
    const std::string import =
        cuda.empty() ? "" : fmt::format(R"xml(<Import Project="$(CUDAPropsPath)\CUDA {}.props" />)xml", cuda);
    return machine_.write("app/a.vcxproj",
                          fmt::format(R"xml(<Project xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
  <ItemGroup><ProjectConfiguration Include="Debug|x64" /><ProjectConfiguration Include="Release|x64" /></ItemGroup>
  <PropertyGroup>
    <CUDAPropsPath Condition="'$(CUDAPropsPath)'==''">$(VCTargetsPath)\BuildCustomizations</CUDAPropsPath>
    <PlatformToolset>{}</PlatformToolset>
  </PropertyGroup>
  <Import Project="$(VCTargetsPath)\Microsoft.Cpp.props" />{}{}
  <ItemGroup><CudaCompile Include="k.cu" /><ClCompile Include="main.cpp" /></ItemGroup>
</Project>)xml",
                                      toolset, import, body));
  }

  static std::string format_setting(const char* type, const char* name, const std::string& value,
                                    const char* condition = "") {
    return fmt::format(R"(<ItemDefinitionGroup Condition="{3}"><{0}><{1}>{2}</{1}></{0}></ItemDefinitionGroup>)", type,
                       name, value, condition);
  }

  fs::path toolkit_;
  fs::path cl_;
};

TEST_F(DoctorOnWindows, ChecksTheShellsCompiler) {
  EXPECT_EQ(run_doctor(), Strings{"cl-not-on-path?"});
  machine_.set("PATH", cl_.parent_path().string());
  EXPECT_EQ(run_doctor(), Strings{});
  machine_.set("NVCC_PREPEND_FLAGS", fmt::format("-ccbin \"{}\"", machine_.add_msvc("14.39.33519").parent_path()));
  EXPECT_EQ(run_doctor(), Strings{"ccbin-path-mismatch"});
  machine_.set("NVCC_PREPEND_FLAGS", "");
  machine_.set("PATH",
               machine_.write_script(cl_.parent_path() / "../../Hostx86/x86/cl.exe", "").parent_path().string());
  EXPECT_EQ(run_doctor(), Strings{"cl-is-32-bit"});
}

TEST_F(DoctorOnWindows, FindsTheVisualStudioThatLacksIntegration) {
  machine_.set("PATH", cl_.parent_path().string());
  machine_.add_msvc("14.44.35207", "2022/BuildTools");
  EXPECT_EQ(run_doctor(), Strings{"no-cuda-toolset?"});
  EXPECT_THAT(report_, HasSubstr("2022 BuildTools has no CUDA 12.8.props"));
  machine_.set("CUDA_PATH", machine_.add_toolkit("13.0", 1950).string());
  EXPECT_EQ(run_doctor(), (Strings{"no-cuda-toolset", "no-cuda-toolset"}));
}

TEST_F(DoctorOnWindows, ChecksThePairFromBothSides) {
  machine_.add_toolkit("12.1", 1940);
  machine_.add_msbuild_integration("12.1");
  const fs::path older = machine_.add_msvc("14.39.33519");
  EXPECT_EQ(run_doctor(write_project("", "12.1")), Strings{"msvc-too-new"});
  EXPECT_THAT(report_, testing::AllOf(HasSubstr("`cudahost apply --host msvc@14.39 --cuda 12.1`"),
                                      HasSubstr("(and in 1 more)")));
  EXPECT_EQ(
      run_doctor(write_project("<PropertyGroup><VCToolsVersion>14.39.33519</VCToolsVersion></PropertyGroup>", "12.1")),
      Strings{});
  request_.applied_entries[machine_.path("app")] = {Entry{.rules = {Rule{.host = "msvc@14.39", .compiler = older}}}};
  EXPECT_EQ(run_doctor(write_project("", "12.1")), Strings{});
  request_.applied_entries.clear();
  machine_.write(
      cl_.parent_path() / "../../../include/yvals_core.h",
      "#if __CUDACC_VER_MAJOR__ < 13\n_EMIT(\"Unexpected compiler version, expected CUDA 13.2 or newer.\");\n#endif\n");
  EXPECT_EQ(run_doctor(write_project("")), Strings{"stl-needs-newer-cuda"});
}

TEST_F(DoctorOnWindows, FindsMissingFilesAndToolsets) {
  EXPECT_EQ(run_doctor(write_project("")), Strings{});
  EXPECT_EQ(run_doctor(write_project("", "10.0")), Strings{"props-missing"});
  EXPECT_THAT(report_, HasSubstr(fmt::format("apply --project {} --cuda 12.8", machine_.path("app"))));
  EXPECT_EQ(run_doctor(write_project("", "12.8", "v142")), Strings{"toolset-missing"});
  machine_.set("CUDA_PATH_V12_8", "");
  EXPECT_EQ(run_doctor(write_project("")), Strings{"toolkit-dir-empty"});
}

TEST_F(DoctorOnWindows, OneFixCoversEveryProjectWithTheFault) {
  const std::string text = machine_.read(write_project("", "10.0"));
  for (const char* name : {"all/a/x/a.vcxproj", "all/b/b.vcxproj"}) machine_.write(name, text);
  EXPECT_EQ(run_doctor("all"), Strings{"props-missing"});
  EXPECT_THAT(report_, HasSubstr(fmt::format("apply --project {} --cuda", machine_.path("all"))));
}

TEST_F(DoctorOnWindows, WarnsWhenCudaFilesLeaveTheToolset) {
  EXPECT_EQ(run_doctor(write_project("", "12.8", "ClangCL")), Strings{"toolset-ignored?"});
  request_.applied_entries[machine_.path("app")] = {Entry{.rules = {Rule()}}};
  EXPECT_EQ(run_doctor("app"), Strings{});
}

TEST_F(DoctorOnWindows, NamesAnOptionThatTheChosenClangDoesNotImplement) {
  const std::string options = format_setting("CudaCompile", "AdditionalOptions", R"(-Xcompiler "/wd 4819 /Qspectre")");
  EXPECT_EQ(run_doctor(write_project(options)), Strings{});
  const fs::path clang = machine_.write_script(
      "LLVM/bin/clang-cl.exe",
      R"(printf '#define _WIN32 1\n#define __clang__ 1\n#define __clang_major__ 19\n#define _MSC_VER 1944\n')");
  request_.applied_entries[machine_.path("app")] = {Entry{.rules = {Rule{.host = "clang-cl", .compiler = clang}}}};
  EXPECT_EQ(run_doctor("app"), Strings{"host-option-unsupported"});
  EXPECT_THAT(report_, HasSubstr("it passes /Qspectre to clang-cl"));
}

TEST_F(DoctorOnWindows, ComparesRuntimesWithinEachConfiguration) {
  const char* debug = "'$(Configuration)|$(Platform)' == 'Debug|x64'";
  const std::string cuda = format_setting("CudaCompile", "Runtime", "MTd", debug);
  EXPECT_EQ(
      run_doctor(write_project(cuda + format_setting("ClCompile", "RuntimeLibrary", "MultiThreadedDebug", debug))),
      Strings{});
  EXPECT_EQ(run_doctor(write_project(cuda)), Strings{"runtime-library-mismatch"});
  EXPECT_THAT(report_, HasSubstr("a.vcxproj (Debug|x64): .cu files get /MTd and .cpp files /MD\n"));
}

TEST_F(DoctorOnWindows, ComparesTheRuntimeOfEachFile) {
  const auto format_item = [](const char* type, const char* metadata, const char* value) {
    return fmt::format(
        R"xml(<ItemGroup><{0} Include="other"><{1} Condition="'$(Configuration)' == 'Debug'">{2}</{1}></{0}></ItemGroup>)xml",
        type, metadata, value);
  };
  EXPECT_EQ(run_doctor(write_project(format_item("CudaCompile", "Runtime", "MT"))),
            Strings{"runtime-library-mismatch"});
  EXPECT_THAT(report_, HasSubstr("(Debug|x64): .cu files get /MT and .cpp files /MD\n"));
  EXPECT_EQ(run_doctor(write_project(format_item("ClCompile", "RuntimeLibrary", "MultiThreaded"))),
            Strings{"runtime-library-mismatch"});
  EXPECT_EQ(run_doctor(write_project(format_item("CudaCompile", "Runtime", "MD"))), Strings{});
}

TEST_F(DoctorOnWindows, AnAppliedHostReachesOnlyTheFilesThatDoNotDisableIt) {
  machine_.add_toolkit("12.1", 1940);
  machine_.add_msbuild_integration("12.1");
  const fs::path older = machine_.add_msvc("14.39.33519");
  request_.applied_entries[machine_.path("app")] = {Entry{.rules = {Rule{.host = "msvc@14.39", .compiler = older}}}};
  EXPECT_EQ(run_doctor(write_project(format_setting("CudaCompile", "AdditionalOptions", "-ccbin gone.exe"), "12.1")),
            Strings{});
  for (
      const char* setting :
      {R"(<ItemGroup><CudaCompile Include="b.cu"><CudaHostEnabled>False</CudaHostEnabled></CudaCompile></ItemGroup>)",
       R"xml(<PropertyGroup Condition="'$(Configuration)' == 'Debug'"><CudaHostEnabled>false</CudaHostEnabled></PropertyGroup>)xml"})
    EXPECT_EQ(run_doctor(write_project(setting, "12.1")), Strings{"msvc-too-new"}) << setting;

  request_.applied_entries[machine_.path("app")][0].rules[0].compiler = machine_.path("gone/cl.exe");
  EXPECT_EQ(run_doctor(write_project("", "12.1")), Strings{"host-missing"});
}

TEST_F(DoctorOnWindows, FollowsSheetsAndGivesNoVerdictOnWhatItCannotEvaluate) {
  machine_.write("sheets/gpu.props",
                 R"(<Project><Import Project="gpu.props" /><PropertyGroup><Sm>35</Sm></PropertyGroup></Project>)");
  const std::string sheet = R"(<Import Project="..\sheets\gpu.props" />)";
  EXPECT_EQ(
      run_doctor(write_project(sheet + format_setting("CudaCompile", "CodeGeneration", "compute_$(Sm),sm_$(Sm)"))),
      Strings{"arch-unsupported"});
  EXPECT_EQ(run_doctor(write_project(
                format_setting("CudaCompile", "CodeGeneration", "compute_35,sm_35", "$([Tool]::IsOld())"))),
            Strings{});
  EXPECT_EQ(run_doctor(write_project(R"(<Import Project="$(Elsewhere)\a.props" />)" +
                                     format_setting("CudaCompile", "Runtime", "MT"))),
            Strings{});
  const std::string doubling = replace_all(std::string(64, 'x'), "x", "<A>$(A)$(A)</A>");
  EXPECT_EQ(run_doctor(write_project("<PropertyGroup><A>a</A>" + doubling + "</PropertyGroup>")), Strings{});
}

TEST_F(DoctorOnWindows, ReportsASecondCcbinInAProject) {
  const fs::path older = machine_.add_msvc("14.39.33519");
  EXPECT_EQ(run_doctor(write_project(
                format_setting("CudaCompile", "AdditionalOptions", fmt::format("-ccbin &quot;{}&quot;", older)))),
            Strings{"duplicate-ccbin?"});
}

TEST_F(DoctorOnWindows, AsksForTheConformingPreprocessorOnlyWhereCcclIsUsed) {
  machine_.write(toolkit_ / "include/cccl/cuda/std/__cccl/preprocessor.h",
                 "#if _MSVC_TRADITIONAL\n#error cl.exe with traditional preprocessor is used\n");
  EXPECT_EQ(run_doctor(write_project("")), Strings{});
  machine_.write("app/k.cu", "#  include <thrust/sort.h>\n");
  EXPECT_EQ(run_doctor(write_project("")), Strings{"traditional-preprocessor"});
  EXPECT_EQ(
      run_doctor(write_project(format_setting("CudaCompile", "AdditionalOptions", "-Xcompiler=/Zc:preprocessor"))),
      Strings{});
}

TEST_F(DoctorOnWindows, FindsCcclThroughTheProjectsDirectoriesAndMacros) {
  machine_.write(toolkit_ / "include/cccl/cuda/std/__cccl/preprocessor.h",
                 "#if _MSVC_TRADITIONAL\n#error cl.exe with traditional preprocessor is used\n");
  machine_.write("app/k.cu", "#include <sort.cuh>\n");
  machine_.write("include/sort.cuh", "#ifdef USE_CUB\n#include <cub/cub.cuh>\n#endif\n");
  const std::string directory = format_setting("ClCompile", "AdditionalIncludeDirectories", R"($(IntDir);..\include)");
  EXPECT_EQ(run_doctor(write_project(directory)), Strings{});
  EXPECT_THAT(describe_unevaluated_constructs(request_.builds),
              ::testing::Contains(HasSubstr("sort.cuh:2: the condition of an #include")));
  EXPECT_EQ(run_doctor(write_project(directory + format_setting("CudaCompile", "Defines", "A;USE_CUB"))),
            Strings{"traditional-preprocessor"});
}

TEST_F(DoctorOnWindows, JudgesEachCudaSourceByItsOwnPreprocessorOption) {
  machine_.write(toolkit_ / "include/cccl/cuda/std/__cccl/preprocessor.h",
                 "#if _MSVC_TRADITIONAL\n#error cl.exe with traditional preprocessor is used\n");
  machine_.write("app/sort.cu", "#include <thrust/sort.h>\n");
  EXPECT_EQ(run_doctor(write_project(R"(<ItemGroup><CudaCompile Include="sort.cu">
    <AdditionalOptions>-Xcompiler=/Zc:preprocessor</AdditionalOptions></CudaCompile></ItemGroup>)")),
            Strings{});
}

TEST_F(DoctorOnWindows, ChecksAnOpenClProject) {
  machine_.write("app/main.cpp", "#include <CL/cl.h>\n");
  EXPECT_EQ(run_doctor(write_project(
                format_setting("ClCompile", "AdditionalIncludeDirectories", R"($(SDK_ROOT)\include)"), "")),
            (Strings{"opencl-header-missing", "opencl-not-linked?"}));
  machine_.write("sdk/include/CL/cl.h");
  machine_.set("SDK_ROOT", machine_.path("sdk").string());
  EXPECT_EQ(run_doctor("app"), Strings{"opencl-not-linked?"});
  request_.applied_entries[machine_.path("app")] = {Entry{.opencl = kAnyOpenCl}};
  EXPECT_EQ(run_doctor("app"), Strings{});
}

TEST_F(DoctorOnWindows, TellsAToolsetThatIsTooOldFromOneThatIsTooNew) {
  machine_.add_toolkit("13.0", 1950);
  machine_.add_msbuild_integration("13.0");
  machine_.add_msvc("14.16.27023");
  EXPECT_EQ(run_doctor(write_project("", "13.0", "v141")), Strings{"msvc-too-old"});
  EXPECT_THAT(report_, HasSubstr("`cudahost apply --host msvc@14.44 --cuda 13.0`"));
}

TEST_F(DoctorOnWindows, TakesASheetsItemsFromTheProjectsDirectory) {
  machine_.write("app/query.cpp", "#include <CL/cl.h>\n");
  machine_.write("sheets/a.props", R"(<Project><ItemGroup><ClCompile Include="query.cpp" /></ItemGroup></Project>)");
  EXPECT_THAT(run_doctor(write_project(R"(<Import Project="..\sheets\a.props" />)", "")),
              ::testing::Contains("opencl-header-missing"));
}

TEST_F(DoctorOnWindows, WarnsOfAnAccentInTemp) {
  machine_.set("TEMP", "C:\\Ren\u00e9");
  EXPECT_EQ(run_doctor(write_project("")), Strings{"non-ascii-path?"});
}

TEST_F(DoctorOnWindows, WarnsOnceOfAnAccentAboveManyProjects) {
  const std::string text = read_file(write_project(""));
  for (const char* name : {"Zo\u00eb/one/a.vcxproj", "Zo\u00eb/two/a.vcxproj"}) machine_.write(name, text);
  EXPECT_EQ(run_doctor("Zo\u00eb"), Strings{"non-ascii-path?"});
}

TEST_F(DoctorOnWindows, ReadsBothKindsOfSolution) {
  write_project("", "10.0");
  const std::string line = "Project(\"{8BC9}\") = \"a\", \"app\\a.vcxproj\", \"{1}\"\r\nEndProject\r\n";
  EXPECT_EQ(run_doctor(machine_.write("a.sln", TextFile("\xFF\xFE").encode(line))), Strings{"props-missing"});
  EXPECT_EQ(run_doctor(machine_.write("a.slnx", R"(<Solution><Project Path="app/a.vcxproj" /></Solution>)")),
            Strings{"props-missing"});
  EXPECT_THAT([&] { run_doctor(machine_.write("b.sln", replace_all(line, "app", "gone"))); },
              ThrowsError(ExitCode::bad_input, "which is missing"));
  EXPECT_THAT([&] { run_doctor(machine_.write("c.vcxproj", "<Project>")); },
              ThrowsError(ExitCode::bad_input, "not well-formed"));
}

}  // namespace
}  // namespace cudahost::tests
