#include <algorithm>

#include "apply/msbuild_proof.hpp"
#include "base/embedded.hpp"
#include "base/parallel.hpp"
#include "patcher/msbuild_text.hpp"
#include "patcher/toolsets.hpp"
#include "platform/file_writing.hpp"
#include "platform/files.hpp"
#include "verify/gpu.hpp"

namespace cudahost {
namespace {

// A value of PlatformToolset.
struct InstalledToolset {
  std::string name;
  Msvc msvc;                // whose headers it uses
  std::optional<Host> cxx;  // its compiler, unless that is MSVC
};

bool has_toolset_files(const VisualStudio& vs_instance, const std::string& name) {
  return std::ranges::any_of(vs_instance.cpp_targets, [&](const fs::path& directory) {
    return directory_exists(directory / "Platforms" / "x64" / "PlatformToolsets" / name);
  });
}

std::vector<InstalledToolset> find_installed_toolsets(Inventory& inventory, const VisualStudio& vs_instance,
                                                      const Toolchain& toolchain) {
  std::vector<InstalledToolset> toolsets;
  const auto add_toolset = [&](const InstalledToolset& toolset) {
    if (!std::ranges::contains(toolsets, toolset.name, &InstalledToolset::name)) toolsets.push_back(toolset);
  };
  // A project gets the default version of its toolset, whichever version the host is.
  for (const Msvc& msvc : vs_instance.toolsets) add_toolset({msvc.get_toolset_name(), msvc});
  std::vector<Host> hosts = inventory.find_hosts();
  hosts.insert(hosts.begin(), toolchain.host);
  for (const Host& host : hosts) {
    for (const std::string& name : get_toolset_names(host)) {
      if (has_toolset_files(vs_instance, name)) add_toolset({name, vs_instance.toolsets.front(), host});
    }
  }
  return toolsets;
}

bool selects_toolset(const Rule& rule, const std::vector<OverlayRule>& overlay_rules, const Host& host,
                     const std::string& toolset) {
  const auto equals_toolset = [&](const std::string& name) { return equals_ignoring_case(name, toolset); };
  // Classic Intel starts only in the environment that its own toolset sets up.
  const bool needs_own_toolset = rule.host.empty() || host.kind == HostKind::icl;
  if (needs_own_toolset && std::ranges::none_of(get_toolset_names(host), equals_toolset)) return false;
  if (!rule.toolset.empty()) return equals_toolset(rule.toolset);
  return std::ranges::none_of(overlay_rules, equals_toolset, &OverlayRule::toolset);
}

// One configuration of msbuild/proof, with one toolset.
struct ToolsetBuild {
  std::string toolset;
  std::string configuration;
  std::string settings;  // the text of settings.props
};

std::string format_proof_settings(Inventory& inventory, const MsbuildInstallation& msbuild,
                                  const InstalledToolset& toolset) {
  const Toolkit& toolkit = msbuild.toolchain.toolkit;
  Properties settings{{"ProofToolset", escape_msbuild_literal(toolset.name)},
                      {"ProofCudaFiles", escape_msbuild_literal(msbuild.cuda_files.string())},
                      {"ProofArchitecture", select_default_architecture(toolkit, std::nullopt)},
                      {"CudaToolkitDir", escape_msbuild_literal(toolkit.root.string())}};
  if (toolset.cxx && toolset.cxx->kind == HostKind::clang_cl) {
    const fs::path root = toolset.cxx->compiler.parent_path().parent_path();
    settings.emplace_back("LLVMInstallDir", escape_msbuild_literal(root.string()));
    settings.emplace_back("LLVMToolsVersion", toolset.cxx->version.text());
    // A file that opts out gets cl.exe in an environment that was set up for clang.
    const Toolchain stock = assess_support(toolkit, make_msvc_host(toolset.msvc), toolset.msvc);
    if (stock.support_status == SupportStatus::supported) settings.emplace_back("ProofOptsOut", "true");
  }
  // Visual Studio 2015 and 2017 would ask for the SDK of Windows 8.1.
  const Paths sdk = find_sdk_directories(inventory.machine(), toolset.msvc, Target::x64).includes;
  if (toolset.msvc.version[0] >= 14 && !sdk.empty()) {
    settings.emplace_back("WindowsTargetPlatformVersion",
                          escape_msbuild_literal(sdk.front().parent_path().filename().string()));
  }
  return format_msbuild_file(format_property_group("", settings));
}

// A copy of msbuild/proof in a temporary directory.
class ProofProject {
 public:
  ProofProject(const MsbuildInstallation& msbuild, const ToolsetBuild& build, std::string_view overlay,
               Strings arguments)
      : msbuild_(&msbuild), directory_(get_short_path(fs::temp_directory_path())), arguments_(std::move(arguments)) {
    for (const std::string name : {"proof.vcxproj", "proof.cu", "proof.h", "opt_out.cu"}) {
      write_build_input(directory_.path() / name, get_embedded_file("msbuild/proof/" + name));
    }
    write_build_input(directory_.path() / "settings.props", build.settings);
    write_build_input(directory_.path() / "overlay.targets", overlay);
    arguments_.push_back("/p:Configuration=" + build.configuration);
  }

  [[nodiscard]] fs::path get_object() const { return directory_.path() / "proof.obj"; }
  [[nodiscard]] ProcessResult build() const { return msbuild_->run(directory_.path() / "proof.vcxproj", arguments_); }

  // Call it after build().
  [[nodiscard]] bool recompiles_after_header_edit() const {
    const std::string stamp = get_file_stamp(get_object());
    write_build_input(directory_.path() / "proof.h", "const unsigned kThreadCount = 64;\n");
    return build().status == 0 && get_file_stamp(get_object()) != stamp;
  }

 private:
  const MsbuildInstallation* msbuild_;
  TemporaryDirectory directory_;
  Strings arguments_;
};

std::vector<TestBuildResult> run_toolset_build(const MsbuildInstallation& msbuild, const ToolsetBuild& build,
                                               std::string_view overlay) {
  const Toolchain& toolchain = msbuild.toolchain;
  const ProofProject project(msbuild, build, overlay, {});
  const ProcessResult process_result = project.build();
  std::vector<TestBuildResult> results{
      {toolchain, fmt::format("a {} project in {}, through MSBuild", build.toolset, build.configuration), "built",
       find_build_failure(process_result, project.get_object(), toolchain.host), process_result.output}};
  if (results.front().has_failed() || build.configuration != "Debug") return results;

  TestBuildResult& edit = results.emplace_back(TestBuildResult{
      toolchain, fmt::format("a header edit in a {} project, through MSBuild", build.toolset), "rebuilt"});
  if (project.recompiles_after_header_edit()) return results;
  edit.reason = "the .cu file that includes the header was not recompiled";
  // The targets of CUDA 8.0 ignore headers with every compiler.
  const ProofProject control(msbuild, build, overlay, msbuild.get_control_arguments());
  if (control.build().status == 0 && !control.recompiles_after_header_edit()) {
    edit.verdict = kNotProved;
    edit.reason = "NVIDIA's targets do not recompile after it with plain MSVC either";
  }
  return results;
}

}  // namespace

std::vector<TestBuildResult> prove_toolsets(Inventory& inventory, const MsbuildInstallation& msbuild,
                                            const std::vector<OverlayRule>& overlay_rules, const Rule& rule,
                                            const Toolchain& toolchain) {
  std::vector<TestBuildResult> results;
  std::vector<ToolsetBuild> builds;
  for (const InstalledToolset& toolset : find_installed_toolsets(inventory, msbuild.vs_instance, toolchain)) {
    if (!selects_toolset(rule, overlay_rules, toolchain.host, toolset.name)) continue;
    // Unless the shim is pinned to an MSVC, the host takes the headers of each project's own.
    const bool follows_project =
        !toolchain.host.msvc && toolset.msvc.get_toolset_name() != toolchain.msvc->get_toolset_name();
    const Toolchain actual =
        follows_project ? assess_support(toolchain.toolkit, toolchain.host, toolset.msvc) : toolchain;
    if (actual.support_status == SupportStatus::broken) {
      results.push_back({toolchain, fmt::format("a {} project", toolset.name), kNotProved, actual.reason});
      continue;
    }
    for (const char* configuration : {"Debug", "Release"}) {
      builds.push_back({toolset.name, configuration, format_proof_settings(inventory, msbuild, toolset)});
    }
  }
  if (builds.empty() && results.empty()) {
    return {{toolchain, "Visual Studio projects", kNotProved, "no toolset that the choice selects is installed"}};
  }

  const std::string overlay = format_command_overlay(overlay_rules);
  std::vector<std::vector<TestBuildResult>> by_build(builds.size());
  run_in_parallel(builds.size(), get_processor_count(),
                  [&](size_t index) { by_build[index] = run_toolset_build(msbuild, builds[index], overlay); });
  for (const auto& more : by_build) results.insert(results.end(), more.begin(), more.end());
  return results;
}

}  // namespace cudahost
