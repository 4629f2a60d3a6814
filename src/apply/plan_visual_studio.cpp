#include <algorithm>

#include "apply/planner.hpp"
#include "apply/scopes.hpp"
#include "base/error.hpp"
#include "patcher/hooks.hpp"
#include "patcher/in_place.hpp"
#include "patcher/msbuild_text.hpp"
#include "patcher/opencl_overlay.hpp"
#include "patcher/project_overlay.hpp"
#include "platform/files.hpp"

namespace cudahost {
namespace {

OverlayRule make_overlay_rule(const ResolvedRule& resolved, const ScopeKey& scope_key) {
  Request repair_request{scope_key, resolved.rule};
  if (scope_key.scope != Scope::project)
    return {repair_request.rule.toolset, repair_request.rule.name, format_cudahost_command(repair_request.command()),
            resolved.invocations};
  // The overlay is committed, so its advice must contain no path.
  repair_request.scope_key.project = ".";
  repair_request.rule = {resolved.rule.toolset, resolved.rule.name};
  return {repair_request.rule.toolset, repair_request.rule.host,
          format_cudahost_command(repair_request.command()) + " (in that file's directory)", resolved.invocations};
}

void plan_hooks(Planner& planner) {
  if (planner.rules.empty() && !planner.opencl) return;
  const bool for_machine = planner.request.scope_key.scope == Scope::machine;
  const Rank rank = for_machine ? Rank::machine : Rank::user;
  const std::vector<VisualStudio>& vs_instances = planner.inventory.get_vs_instances();
  const Paths hooks = for_machine ? get_machine_hook_paths(vs_instances)
                                  : get_user_hook_paths(planner.inventory.machine(), vs_instances);
  if (hooks.empty()) throw_input_error("no Visual Studio here has MSBuild's C++ files: install its C++ tools first");
  const std::string text =
      format_msbuild_file("  <!-- Written by `cudahost apply`. `cudahost rollback` removes it. -->\n" +
                          format_overlay(rank, planner.plan.overlay_rules) +
                          (planner.opencl ? format_opencl_overlay(rank, *planner.opencl) : ""));
  for (const fs::path& hook : hooks) planner.plan.change_set.write(hook, text);
}

void plan_retargeting(Planner& planner, const ProjectTree& tree) {
  std::vector<Version> installed;
  for (const Toolkit& toolkit : planner.inventory.get_toolkits()) installed.push_back(toolkit.version);
  const std::string& cuda = planner.request.rule.cuda;
  const Version requested =
      installed.empty() && !is_path(cuda) ? Version::find_in(cuda) : planner.inventory.find_toolkit(cuda).version;
  installed.push_back(requested);
  for (const fs::path& project :
       retarget_projects(planner.plan.change_set, tree.projects, installed, {requested[0], requested[1]})) {
    planner.plan.notes.push_back(fmt::format("{} imports CUDA {} now", project, requested.text()));
  }
}

void plan_project(Planner& planner) {
  const fs::path& directory = planner.request.scope_key.project;
  const ProjectTree tree = find_projects(directory);
  ChangeSet& change_set = planner.plan.change_set;
  if (planner.request.retargets()) plan_retargeting(planner, tree);

  const auto is_before_2017 = [](const VisualStudio& vs_instance) { return vs_instance.version < Version{15}; };
  const ProjectOverlay overlay{planner.plan.overlay_rules, planner.opencl.has_value(),
                               std::ranges::any_of(planner.inventory.get_vs_instances(), is_before_2017)};
  const fs::path home = get_scope_home(Scope::project);
  for (const OverlayRule& rule : overlay.rules)
    change_set.write(home / get_binding_path(rule), format_binding_file(rule));
  if (planner.opencl) change_set.write(home / get_opencl_binding_path(), format_opencl_binding_file(*planner.opencl));
  write_project_overlay(change_set, directory, tree, overlay);
}

bool applies_to_props(const Rule& rule, const fs::path& props, const Paths& installed, Inventory& inventory) {
  if (!rule.props.empty()) return is_same_path(rule.props, props);
  if (!std::ranges::contains(installed, props)) return false;
  const Version requested =
      is_path(rule.cuda) ? inventory.find_toolkit(rule.cuda).version : Version::find_in(rule.cuda);
  return Version::find_in(props.filename().string()).starts_with(requested);
}

void plan_in_place(Planner& planner) {
  const Paths installed = find_installed_props(planner.inventory.get_vs_instances());
  const Rule& newest_rule = planner.rules.back().rule;
  Paths files = installed;
  for (const auto& [rule, invocations] : planner.rules) {
    const auto is_rule_props = [&props = rule.props](const fs::path& file) { return is_same_path(file, props); };
    // An earlier rule's file may have been removed since.
    if ((&rule == &newest_rule ? !rule.props.empty() : is_file(rule.props)) &&
        std::ranges::none_of(files, is_rule_props)) {
      files.push_back(rule.props);
    }
  }
  if (std::ranges::none_of(files, [&](const fs::path& file) {
        return applies_to_props(newest_rule, file, installed, planner.inventory);
      })) {
    throw_input_error(
        "no Visual Studio here has a \"CUDA {}.props\": run `cudahost apply --integrate`, or name the file with "
        "--props",
        newest_rule.cuda.empty() ? "X.Y" : newest_rule.cuda);
  }
  for (const fs::path& file : files) {
    std::vector<OverlayRule> rules;
    for (const ResolvedRule& resolved : planner.rules) {
      if (applies_to_props(resolved.rule, file, installed, planner.inventory))
        rules.push_back(make_overlay_rule(resolved, planner.request.scope_key));
    }
    if (rules.empty()) continue;
    append(planner.plan.notes, patch_in_place(planner.plan.change_set, file, format_overlay(Rank::in_place, rules)));
  }
}

// CMake uses a Visual Studio's newest CUDA props file, so a toolkit is integrated only where it accepts a toolset.
bool is_compatible(const VisualStudio& vs_instance, const Toolkit& toolkit) {
  return std::ranges::any_of(vs_instance.toolsets, [&](const Msvc& msvc) {
    return assess_support(toolkit, make_msvc_host(msvc), msvc).support_status != SupportStatus::broken;
  });
}

void plan_integration(Planner& planner) {
  const Toolkit toolkit = planner.inventory.find_toolkit(planner.request.rule.cuda);
  Paths sources = list_directory(get_msbuild_extensions_directory(toolkit));
  std::erase_if(sources, std::not_fn(is_file));
  if (sources.empty()) {
    throw_input_error("CUDA {} has no files in {}: add Visual Studio Integration with NVIDIA's installer",
                      toolkit.version.text(), get_msbuild_extensions_directory(toolkit));
  }
  require_trusted(Scope::machine, sources.front());
  Paths directories;
  for (const VisualStudio& vs_instance : planner.inventory.get_vs_instances()) {
    for (const fs::path& directory :
         is_compatible(vs_instance, toolkit) ? get_build_customization_directories(vs_instance) : Paths())
      directories.push_back(directory);
  }
  if (directories.empty()) {
    throw_input_error("no Visual Studio here has C++ tools that CUDA {} accepts: see `cudahost list`",
                      toolkit.version.text());
  }
  for (const fs::path& directory : directories) {
    for (const fs::path& source : sources) {
      const fs::path copy = directory / source.filename();
      if (!planner.plan.change_set.read(copy)) planner.plan.change_set.write(copy, read_file(source));
    }
  }
}

}  // namespace

void adopt_committed_overlay(Planner& planner) {
  const fs::path& directory = planner.request.scope_key.project;
  Entry& entry = planner.plan.entry;
  const auto committed = read_project_overlay(planner.plan.change_set, directory);
  if (!committed) {
    const auto has_same_scope_key = [&](const Entry& other) { return other.scope_key == entry.scope_key; };
    if (planner.plan.change_set.read(get_project_overlay_path(directory)) &&
        std::ranges::none_of(planner.plan.journal.entries, has_same_scope_key)) {
      throw_input_error("{} is not cudahost's own file: rename it and try again", get_project_overlay_path(directory));
    }
    return;
  }
  Rules rules;
  for (const OverlayRule& committed_rule : committed->rules) {
    const auto existing_rule = std::ranges::find_if(entry.rules, [&](const Rule& rule) {
      return rule.toolset == committed_rule.toolset && rule.name == committed_rule.host;
    });
    rules.push_back(existing_rule != entry.rules.end() ? *existing_rule
                                                       : Rule{committed_rule.toolset, committed_rule.host});
  }
  entry.rules = rules;
  if (!committed->opencl || entry.opencl.empty()) entry.opencl = committed->opencl ? kAnyOpenCl : "";
}

void plan_visual_studio(Planner& planner) {
  const ScopeKey& scope_key = planner.request.scope_key;
  for (const ResolvedRule& resolved : planner.rules) {
    planner.plan.overlay_rules.push_back(make_overlay_rule(resolved, scope_key));
  }
  if (planner.request.integrate) plan_integration(planner);
  planner.plan.notes.emplace_back("An open Visual Studio sees this change after it reloads the solution.");
  if (scope_key.scope == Scope::user && !scope_key.in_place) {
    planner.plan.notes.emplace_back(
        "Another account, such as a build agent's, does not get this choice: use --machine or --project for it.");
  }
  if (scope_key.in_place) return plan_in_place(planner);
  (scope_key.scope == Scope::project ? plan_project : plan_hooks)(planner);
}

}  // namespace cudahost
