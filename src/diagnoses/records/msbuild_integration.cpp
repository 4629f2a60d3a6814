#include <algorithm>

#include "diagnoses/fixes.hpp"
#include "diagnoses/log/decoration.hpp"
#include "diagnoses/records/topics.hpp"
#include "diagnoses/resolved_build.hpp"
#include "patcher/hooks.hpp"
#include "platform/files.hpp"

namespace cudahost {
namespace {

std::string get_toolkit_variable(const Version& cuda) { return fmt::format("CUDA_PATH_V{}_{}", cuda[0], cuda[1]); }

void suggest_integration(const DiagnosticContext& context, Finding& finding) {
  const Toolkit& toolkit = *context.toolkit;
  finding.fixes.push_back(
      {fmt::format("CUDA {} is installed, so as an administrator give Visual Studio its build files",
                   toolkit.version.text()),
       {"cudahost", "apply", "--integrate", "--cuda", format_cuda_option(context, toolkit)}});
}

void suggest_retargeting_or_install(const DiagnosticContext& context, Finding& finding) {
  const Version& cuda = context.build_info.cuda;
  std::vector<Toolkit> toolkits = context.get_toolkits();
  // Sources need the fewest changes within their own major release.
  std::ranges::stable_partition(toolkits, [&cuda](const Toolkit& toolkit) { return toolkit.version[0] == cuda[0]; });
  if (!toolkits.empty()) {
    const Toolkit& toolkit = toolkits.front();
    finding.fixes.push_back({fmt::format("CUDA {} is installed, so retarget the project", toolkit.version.text()),
                             {"cudahost", "apply", "--project", context.get_project_directory(), "--cuda",
                              format_cuda_option(context, toolkit)}});
  }
  finding.fixes.push_back({fmt::format("Install CUDA {}.", cuda.text())});
}

// "CUDA 12.4.props", or "CUDA .props" if the version came from an empty variable.
bool names_cuda_build_file(const Match& match) {
  const std::string_view stem = match.get_text().substr(0, match.get_text().rfind('.'));
  const auto is_version_character = [](char character) {
    return is_digit(character) || character == '.' || !is_significant_character(character);
  };
  const auto name_end =
      static_cast<size_t>(stem.rend() - std::ranges::find_if_not(stem.rbegin(), stem.rend(), is_version_character));
  const bool has_separator = name_end < stem.size() && stem[name_end] <= ' ';
  return has_separator && to_lower_ascii(unwrap_lines(stem.substr(0, name_end))).ends_with("cuda");
}

void read_project_and_cuda_version(const Match& match, BuildInfo& build_info) {
  build_info.file = match.find_path_ending_in(".vcxproj");
  const std::string text = to_lower_ascii(unwrap_lines(match.get_text()));
  build_info.cuda = Version::find_in(text.substr(std::min(text.rfind("cuda"), text.size())));
}

bool is_props_file_missing(const Build& build) { return !build.props.empty() && !is_file(build.props); }

void check_props_missing(const ResolvedBuild& resolved, FaultList& faults) {
  if (resolved.is_local_windows() && is_props_file_missing(resolved.build))
    faults.add_error(fmt::format("it imports {}", resolved.build.props));
}

void advise_props_missing(const DiagnosticContext& context, Finding& finding) {
  const std::string cuda = context.build_info.cuda.text();
  if (context.build_info.cuda.empty()) {
    finding.causes = {"The project makes the file's name from a property or a variable that is empty."};
    return;
  }
  if (context.toolkit) {
    finding.causes = {fmt::format("CUDA {} is not integrated with the Visual Studio that builds the project.", cuda)};
    suggest_integration(context, finding);
    return;
  }
  finding.causes = {fmt::format("The project names CUDA {}, which is not installed.", cuda)};
  if (context.is_local) {
    suggest_retargeting_or_install(context, finding);
    return;
  }
  finding.causes.emplace_back("It is installed, and not integrated with that Visual Studio.");
  finding.fixes = {{"Retarget the project to the toolkit that `cudahost list` shows",
                    {"cudahost", "apply", "--project", ".", "--cuda", "VERSION"}},
                   {fmt::format("With CUDA {} installed, as an administrator", cuda),
                    {"cudahost", "apply", "--integrate", "--cuda", cuda}}};
}

void check_no_cuda_toolset(const ResolvedBuild& resolved, FaultList& faults) {
  const std::vector<VsIntegration>& integrations = resolved.vs_integrations;
  if (integrations.empty()) return;
  const Toolkit& toolkit = *resolved.context.toolkit;
  // A toolkit from conda or pip has no build files, and is not meant for MSBuild.
  const bool is_required = directory_exists(get_msbuild_extensions_directory(toolkit)) &&
                           std::ranges::none_of(integrations, &VsIntegration::has_props);
  for (const auto& [vs_name, has_props] : integrations) {
    if (has_props) continue;
    faults.add(is_required ? Severity::error : Severity::warning,
               fmt::format("{} has no CUDA {}.props", vs_name, toolkit.version.text()));
  }
}

void advise_no_cuda_toolset(const DiagnosticContext& context, Finding& finding) {
  if (!context.toolkit) return;
  suggest_integration(context, finding);
  finding.fixes.push_back(
      {fmt::format("Without those rights, configure with `-T \"cuda={}\"`.", context.toolkit->root)});
}

// NVIDIA's props read a property, then a variable, then the registry.
bool can_props_find_toolkit(const Machine& machine, const Build& build) {
  if (!build.toolkit_directory.empty()) return directory_exists(build.toolkit_directory);
  if (!machine.environment.get("CudaToolkitDir").empty()) return true;
  const std::string directory = machine.environment.get(get_toolkit_variable(build.cuda));
  if (!directory.empty()) return directory_exists(directory);
  const std::string key = fmt::format(R"(NVIDIA Corporation\GPU Computing Toolkit\CUDA\v{})", build.cuda.text());
  return directory_exists(machine.registry(key)["InstallDir"]);
}

void check_toolkit_dir_empty(const ResolvedBuild& resolved, FaultList& faults) {
  const Build& build = resolved.build;
  if (!resolved.is_local_windows() || build.cuda.empty() || is_props_file_missing(build)) return;
  if (!can_props_find_toolkit(resolved.context.get_machine(), build))
    faults.add_error(fmt::format("nothing names the directory of CUDA {}", build.cuda.text()));
}

void advise_toolkit_dir_empty(const DiagnosticContext& context, Finding& finding) {
  const Version cuda = context.get_cuda_version();
  if (cuda.empty()) return;
  if (context.toolkit) {
    finding.fixes = {
        {fmt::format("Start a new shell or restart the IDE, so that it has `{}`.", get_toolkit_variable(cuda))},
        {fmt::format("Pass `\"/p:CudaToolkitDir={}\"` to MSBuild.", context.toolkit->root)}};
  } else if (context.is_local) {
    finding.causes = {
        fmt::format("Visual Studio has the build files of CUDA {}, and that toolkit is not installed.", cuda.text())};
    suggest_retargeting_or_install(context, finding);
  } else {
    finding.fixes.push_back({fmt::format("Start a new shell, or set `{}` to the toolkit's directory before the build.",
                                         get_toolkit_variable(cuda))});
  }
}

}  // namespace

Diagnoses make_msbuild_integration_diagnoses() {
  return {
      {.code = "props-missing",
       .platform = PlatformFilter::on_windows,
       .title = "The project imports CUDA build files that are not there",
       .example = R"(error MSB4019: The imported project "...\BuildCustomizations\CUDA 10.0.props" was not found.)",
       .cause = "A project names one toolkit version, and that toolkit is not installed or not integrated with this "
                "Visual Studio.",
       .fix = "Retarget the project with `cudahost apply --project DIR --cuda VERSION`, or install that toolkit and "
              "run `cudahost apply --integrate`.",
       .signatures = {{.steps = {"MSB4019|MSB4226|MSB4278|The imported project", "CUDA", ".props|.targets"},
                       .max_gap = 300,
                       .filter = names_cuda_build_file,
                       .read = read_project_and_cuda_version}},
       .locality = {.allows_missing_toolkit = true},
       .check = check_props_missing,
       .advise = advise_props_missing},
      {.code = "no-cuda-toolset",
       .platform = PlatformFilter::on_windows,
       .title = "Visual Studio lacks NVIDIA's build files",
       .example = "No CUDA toolset found.",
       .cause = "NVIDIA's installer skips Build Tools, and any Visual Studio that is installed after it.",
       .fix = "Run `cudahost apply --integrate` as an administrator. It copies the files from the toolkit's `extras` "
              "directory.",
       .signatures = {{.steps = {"No CUDA toolset found"}}},
       .check = check_no_cuda_toolset,
       .advise = advise_no_cuda_toolset},
      {.code = "toolkit-dir-empty",
       .platform = PlatformFilter::on_windows,
       .title = "MSBuild does not know where the toolkit is",
       .example = "error : The CUDA Toolkit v12.4 directory '' does not exist.",
       .cause = "NVIDIA's build files read a variable such as `CUDA_PATH_V12_4`. A shell or IDE that was started "
                "before the install lacks it.",
       .fix = "Start a new shell or restart the IDE, or pass `/p:CudaToolkitDir=DIR` to MSBuild.",
       .signatures = {{.steps = {"The CUDA Toolkit", "directory", "does not exist"}, .max_gap = 120}},
       .locality = {.allows_missing_toolkit = true},
       .check = check_toolkit_dir_empty,
       .advise = advise_toolkit_dir_empty},
  };
}

}  // namespace cudahost
