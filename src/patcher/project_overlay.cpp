#include "patcher/project_overlay.hpp"

#include <algorithm>

#include "base/embedded.hpp"
#include "base/error.hpp"
#include "patcher/msbuild_text.hpp"
#include "patcher/opencl_overlay.hpp"
#include "patcher/splice.hpp"

namespace cudahost {
namespace {

std::string format_recorded_rules(const ProjectOverlay& overlay) {
  std::string text = "  <ProjectExtensions>\n    <CudaHost>\n";
  for (const OverlayRule& rule : overlay.rules) {
    text += fmt::format("      <Rule Host=\"{}\" Toolset=\"{}\" />\n", escape_xml(rule.host), escape_xml(rule.toolset));
  }
  return text + (overlay.opencl ? "      <OpenCL />\n" : "") + "    </CudaHost>\n  </ProjectExtensions>\n";
}

void import_overlay(ChangeSet& change_set, const fs::path& file, const fs::path& directory,
                    const std::string& condition) {
  const std::string relative_path = replace_all(
      get_project_overlay_path(directory).lexically_relative(file.parent_path()).generic_string(), "/", "\\");
  put_xml_block(change_set, file, relative_path,
                fmt::format("  <Import Project=\"{}\" Condition=\"{}\" />\n", relative_path, condition));
}

// MSBuild reads only the nearest Directory.Build.targets, unless that one imports the next.
bool imports_parent_targets(ChangeSet& change_set, const fs::path& file) {
  const XmlFile xml(file, change_set.read(file).value_or(""));
  const pugi::xpath_node_set texts = xml.root().select_nodes(".//Import/@Project | PropertyGroup/*/text()");
  return std::ranges::any_of(texts, [](const pugi::xpath_node& text) {
    const std::string value = to_lower_ascii(std::string(text.attribute().value()) + text.node().value());
    return value.contains("directory.build.targets") || value.contains("$(msbuildthisfile)");
  });
}

bool is_for_old_vs_instances(ChangeSet& change_set, const fs::path& project) {
  const XmlFile xml(project, change_set.read(project).value_or(""));
  const Version tools_version = Version::find_in(xml.root().attribute("ToolsVersion").value());
  return !tools_version.empty() && tools_version < Version{15};
}

}  // namespace

fs::path get_project_overlay_path(const fs::path& directory) { return directory / "cudahost.targets"; }

void write_project_overlay(ChangeSet& change_set, const fs::path& directory, const ProjectTree& tree,
                           const ProjectOverlay& overlay) {
  const TextFile existing_file(change_set.read(get_project_overlay_path(directory)).value_or(""));
  const std::string text = format_msbuild_file(
      std::string(get_embedded_project_body("project.targets")) + format_overlay(Rank::project, overlay.rules) +
      (overlay.opencl ? format_opencl_project_overlay() : "") + format_recorded_rules(overlay));
  change_set.write(get_project_overlay_path(directory), existing_file.encode(existing_file.convert_line_ends(text)));

  const std::string condition =
      overlay.opencl ? "'$(MSBuildProjectExtension)' == '.vcxproj'" : "'$(CudaToolkitNvccPath)' != ''";
  const fs::path root_targets = directory / "Directory.Build.targets";
  if (!change_set.read(root_targets))
    change_set.write(root_targets, std::string(get_embedded_file("msbuild/Directory.Build.targets")));
  import_overlay(change_set, root_targets, directory, condition);
  for (const fs::path& nested_targets : tree.directory_targets) {
    if (is_same_path(nested_targets.parent_path(), directory) || imports_parent_targets(change_set, nested_targets))
      continue;
    import_overlay(change_set, nested_targets, directory, condition);
  }
  for (const fs::path& project : overlay.for_old_visual_studio ? tree.projects : Paths()) {
    if ((overlay.opencl || mentions_cuda(project)) && is_for_old_vs_instances(change_set, project)) {
      import_overlay(change_set, project, directory, condition + " and '$(DirectoryBuildTargetsPath)' == ''");
    }
  }
}

std::optional<ProjectOverlay> read_project_overlay(ChangeSet& change_set, const fs::path& directory) {
  const fs::path file = get_project_overlay_path(directory);
  const std::string bytes = change_set.read(file).value_or("");
  pugi::xml_document document;
  if (!document.load_buffer(bytes.data(), bytes.size())) return std::nullopt;
  const pugi::xml_node settings = document.first_element_by_path("Project/ProjectExtensions/CudaHost");
  if (settings.empty()) return std::nullopt;

  ProjectOverlay overlay{.opencl = !settings.child("OpenCL").empty()};
  for (const pugi::xml_node& rule : settings.children("Rule")) {
    const std::string host = rule.attribute("Host").value();
    // Cloning a repository must not pick a program to run.
    if (!host.empty() && !HostName::parse(host)) {
      throw_input_error("{} names the host \"{}\", which is no name such as clang-cl@19: correct or delete that file",
                        file, host);
    }
    overlay.rules.push_back({rule.attribute("Toolset").value(), host});
  }
  return overlay;
}

}  // namespace cudahost
