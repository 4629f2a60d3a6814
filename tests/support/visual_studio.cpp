#include "support/visual_studio.hpp"

#include "binary/object_producer.hpp"
#include "patcher/msbuild_text.hpp"
#include "platform/files.hpp"

namespace cudahost::tests {
namespace {

void copy_stand_ins(const fs::path& directory) {
  ensure_directory(directory / "BuildCustomizations");
  ensure_directory(directory / "Platforms/x64/PlatformToolsets/ClangCL");
  fs::copy(get_repository_root() / "tests/msbuild", directory);
}

}  // namespace

void VisualStudioTest::SetUp() {
  WindowsTest::SetUp();
  if (IsSkipped()) return;
  const fs::path installed = to_native_path(kInstalledVisualStudio);
  copy_stand_ins(scratch_.path(kTargets));
  for (const char* part : {"VC", "MSBuild/Current"})
    fs::create_directory_symlink(installed / part, scratch_.path(kVisualStudio) / part);
  fs::copy(installed / "MSBuild/Microsoft/VC/v170/BuildCustomizations",
           scratch_.path(kTargets) / "BuildCustomizations");
  ensure_directory(scratch_.path("data"));
  scratch_.write("shared data/Microsoft/VisualStudio/Packages/_Instances/test/state.json",
                 fmt::format(R"({{"installationVersion": "17.99", "installationPath": "{}"}})",
                             replace_all(to_windows_path(kVisualStudio), "\\", "/")));
  variables_ = {{"ProgramFiles(x86)", to_windows_path("programs (x86)")},
                {"ProgramData", to_windows_path("shared data")},
                {"LOCALAPPDATA", to_windows_path("data")},
                {"MSBuildUserExtensionsPath", to_windows_path("data/Microsoft/MSBuild")},
                {"VCTargetsPath", to_windows_path(kTargets)}};
  program_ = get_windows_program_path();
}

void VisualStudioTest::TearDown() {
  const std::string suite = ::testing::UnitTest::GetInstance()->current_test_suite()->name();
  if (!IsSkipped() && suite.starts_with("Exclusive")) {
    EXPECT_THAT(run_cudahost({"rollback", "--machine", "--all"}), ExitsWithSuccess());
  }
}

Command VisualStudioTest::command(const Strings& arguments, const fs::path& directory) const {
  // Wine takes these variables from its registry, whatever the first process is given.
  Strings all{"cmake", "-E", "env"};
  for (const auto& [name, value] : variables_) all.push_back(fmt::format("{}={}", name, value));
  append(all, arguments);
  return WindowsTest::command(all, directory);
}

void VisualStudioTest::write_project(const fs::path& name, const ProjectSpec& spec) {
  const auto import = [&](const std::string& file) {
    return spec.props.empty() ? "" : fmt::format(R"(<Import Project="{}" />)", file);
  };
  scratch_.write(
      name,
      fmt::format(
          R"(<Project DefaultTargets="Build" ToolsVersion="{}" xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
  <ItemGroup><ProjectConfiguration Include="Release|x64" /></ItemGroup>
  <PropertyGroup><Platform>x64</Platform><PlatformToolset>{}</PlatformToolset>{}</PropertyGroup>
  <Import Project="$(VCTargetsPath)\Microsoft.Cpp.Default.props" />
  <Import Project="$(VCTargetsPath)\Microsoft.Cpp.props" />
  {}
  {}
  <Import Project="$(VCTargetsPath)\Microsoft.Cpp.targets" />
  {}
</Project>
)",
          spec.tools_version, escape_msbuild_literal(spec.toolset), spec.globals, import(spec.props),
          spec.props.empty() ? "" : spec.body, import(R"($(VCTargetsPath)\CUDA.targets)")));
}

ProcessResult VisualStudioTest::run_msbuild(Strings arguments) const {
  arguments.insert(arguments.begin(), {fmt::format(R"({}\MSBuild\Current\Bin\MSBuild.exe)", kInstalledVisualStudio),
                                       "-nologo", "-v:m", "-tl:off"});
  return run(arguments);
}

ProcessResult VisualStudioTest::evaluate(const Strings& projects) {
  std::string calls;
  for (const std::string& project : projects) {
    for (const char* platform : {"x64", "Win32"}) {
      calls += fmt::format(R"(<MSBuild Projects="{}" Targets="Show" Properties="Platform={}" />)",
                           escape_msbuild_literal(project), platform);
    }
  }
  scratch_.write("all.proj", fmt::format(R"(<Project><Target Name="All">{}</Target></Project>)", calls));
  return run_msbuild({"-warnaserror", "-warnnotaserror:CUDAHOST4", "all.proj"});
}

EvaluatedProperties VisualStudioTest::read_evaluated_properties(const std::string& project,
                                                                const std::string& platform) const {
  EvaluatedProperties settings;
  const std::string text = scratch_.read(fmt::format("{}.{}.txt", project, platform));
  for (const std::string_view line : split_lines(text)) {
    settings.emplace(line.substr(0, line.find('=')), trim_whitespace(line.substr(line.find('=') + 1)));
  }
  return settings;
}

std::string VisualStudioTest::evaluate_compile_command(const std::string& project) {
  const ProcessResult process_result = evaluate({project});
  return process_result.status == 0 ? read_evaluated_properties(project)["kernel"]
                                    : "MSBuild failed: " + process_result.output;
}

ProcessResult VisualStudioTest::apply(Strings arguments, const fs::path& directory) const {
  arguments.insert(arguments.begin(), {"apply", "--no-verify"});
  return run_cudahost(arguments, directory);
}

std::string VisualStudioTest::read_producer_signature(const fs::path& object) const {
  return read_object_producer(scratch_.path(object)).value_or(ObjectProducer{}).signature;
}

void VisualStudioTest::install_cuda_targets() {
  scratch_.write(fs::path(kTargets) / "BuildCustomizations/CUDA 13.0.targets",
                 scratch_.read(fs::path(kTargets) / "CUDA.targets"));
}

void VisualStudioTest::install_2013() {
  const fs::path programs = "programs (x86)";
  for (const char* file : {"bin/cl.exe", "bin/amd64/cl.exe", "include/vector"}) {
    scratch_.write(programs / "Microsoft Visual Studio 12.0/VC" / file);
  }
  for (const char* directory : {"intel64", "ia32"}) {
    scratch_.write(programs / "Intel/Composer XE 2015/bin" / directory / "icl.exe");
    scratch_.write(programs / "Intel/Composer XE 2015/compiler/lib" / directory / "libirc.lib");
  }
  const fs::path toolkit = "programs/NVIDIA GPU Computing Toolkit/CUDA/v7.0";
  scratch_.write(toolkit / "bin/nvcc.exe");
  scratch_.write(toolkit / "include/cuda_runtime_api.h", "#define CUDART_VERSION 7000\n");
  scratch_.write(toolkit / "include/host_config.h",
                 "#if _MSC_VER < 1600 || _MSC_VER > 1800\n#error unsupported\n#endif\n");
  copy_stand_ins(scratch_.path(kTargets2013));
  fs::copy(get_corpus_directory() / "CUDA 8.0.props",
           scratch_.path(kTargets2013) / "BuildCustomizations/CUDA 7.0.props");
  fs::permissions(scratch_.path(kTargets2013) / "BuildCustomizations/CUDA 7.0.props", fs::perms::owner_write,
                  fs::perm_options::add);
  variables_["CUDA_PATH_V7_0"] = to_windows_path(toolkit);
  variables_["VS120COMNTOOLS"] = to_windows_path(programs / "Microsoft Visual Studio 12.0/Common7/Tools");
  variables_["VCTargetsPath"] = to_windows_path(kTargets2013);
}

fs::path VisualStudioTest::get_corpus_directory() {
  return normalize_path(get_repository_root() / "../shared/corpus/props");
}

}  // namespace cudahost::tests
