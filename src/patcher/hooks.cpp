#include "patcher/hooks.hpp"

#include "base/error.hpp"
#include "base/lists.hpp"
#include "platform/files.hpp"

namespace cudahost {
namespace {

constexpr const char* kHookName = "cudahost.targets";

// MSBuildToolsVersion, which names the per-user directory.
std::string get_tools_version(const VisualStudio& vs_instance) {
  const int major = vs_instance.version[0];
  if (major > 15) return "Current";
  return major < 12 ? "4.0" : fmt::format("{}.0", major);
}

}  // namespace

Paths get_user_hook_paths(const Machine& machine, const std::vector<VisualStudio>& vs_instances) {
  fs::path extensions = machine.get_directory("MSBuildUserExtensionsPath");
  if (extensions.empty()) extensions = machine.get_directory("LOCALAPPDATA") / "Microsoft" / "MSBuild";
  if (!extensions.is_absolute())
    throw_input_error("this account has no LOCALAPPDATA directory: use --project or --machine");
  Strings versions{"Current"};
  for (const VisualStudio& vs_instance : vs_instances) {
    versions.push_back(get_tools_version(vs_instance));
    // For a project built without a solution, MSBuild 12 uses the ToolsVersion that the project names.
    if (vs_instance.version[0] == 12) versions.emplace_back("4.0");
  }
  Paths hooks;
  for (const std::string& version : versions) {
    const fs::path hook = extensions / version / "Microsoft.Common.targets" / "ImportAfter" / kHookName;
    append_unique(hooks, hook);
  }
  return hooks;
}

Paths get_machine_hook_paths(const std::vector<VisualStudio>& vs_instances) {
  Paths hooks;
  for (const VisualStudio& vs_instance : vs_instances) {
    for (const fs::path& directory : vs_instance.cpp_targets) {
      for (const char* platform : {"x64", "Win32"}) {
        hooks.push_back(directory / "Platforms" / platform / "ImportAfter" / kHookName);
      }
    }
  }
  return hooks;
}

Paths get_build_customization_directories(const VisualStudio& vs_instance) {
  Paths directories;
  for (const fs::path& directory : vs_instance.cpp_targets) directories.push_back(directory / "BuildCustomizations");
  return directories;
}

fs::path get_msbuild_extensions_directory(const Toolkit& toolkit) {
  return toolkit.root / "extras" / "visual_studio_integration" / "MSBuildExtensions";
}

Paths find_installed_props(const std::vector<VisualStudio>& vs_instances) {
  Paths props_files;
  for (const VisualStudio& vs_instance : vs_instances) {
    for (const fs::path& directory : get_build_customization_directories(vs_instance)) {
      for (const fs::path& file : list_directory(directory)) {
        const std::string name = to_lower_ascii(file.filename().string());
        if (name == fmt::format("cuda {}.props", Version::find_in(name).text())) props_files.push_back(file);
      }
    }
  }
  return props_files;
}

}  // namespace cudahost
