#include "apply/scopes.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "patcher/hooks.hpp"
#include "platform/files.hpp"

namespace cudahost {
namespace {

Machine make_trusted_machine() {
  Machine machine;
  machine.is_trusted = [](const fs::path& program) { return !is_writable_by_unprivileged_users(program); };
  const Environment::Variables variables = machine.environment.variables();
  for (const auto& [name, value] : variables) {
    const std::string key = to_lower_ascii(name);
    const bool affects_discovery = key.ends_with("path") || key.ends_with("home") || key.ends_with("root") ||
                                   key.ends_with("comntools") || key.starts_with("cuda_path") ||
                                   key.starts_with("icpp_compiler") || key == "conda_prefix" || key == "virtual_env";
    if (key == "userprofile" || key == "appdata") machine.environment.set(name, "");
    if (!affects_discovery || key == "homepath") continue;
    Paths directories = machine.environment.get_directories(name);
    std::erase_if(directories, [](const fs::path& directory) {
      return !directory.is_absolute() || is_writable_by_unprivileged_users(directory);
    });
    machine.environment.set_directories(name, directories);
  }
  return machine;
}

}  // namespace

Inventory make_inventory(Scope scope) {
  return Inventory(scope == Scope::machine ? make_trusted_machine() : Machine(), get_scope_home(scope) / "probes");
}

void require_trusted(Scope scope, const fs::path& path) {
  if (scope != Scope::machine || path.empty() || !is_writable_by_unprivileged_users(path)) return;
  throw_error(
      ExitCode::no_permission,
      "ordinary users can write to {}, so no choice for the whole machine may depend on it: move it or restrict it, or "
      "use --user",
      path);
}

bool ScopeFilter::matches_scope(const ScopeKey& scope_key) const {
  if (is_unrestricted()) return true;
  if (scope_key.scope == Scope::project) return !project.empty() && is_same_path(project, scope_key.project);
  return scope_key.scope == Scope::user ? user : machine;
}

std::vector<Installation> find_installations(const Entry& entry, Inventory& inventory) {
  std::vector<Installation> installations;
  if (entry.scope_key.in_place) {
    if (std::ranges::none_of(entry.rules, [](const Rule& rule) { return rule.props.empty(); })) return installations;
    for (const fs::path& props : find_installed_props(inventory.get_vs_instances()))
      installations.push_back({"the props file", props});
    return installations;
  }
  for (const VisualStudio& vs_instance : inventory.get_vs_instances())
    installations.push_back({vs_instance.name, vs_instance.root});
  // On Linux, a choice that names its toolkit is not affected by other toolkits.
  if (entry.rules.empty() || (!inventory.machine().windows && !entry.rules.back().cuda.empty())) return installations;
  for (const Toolkit& toolkit : inventory.get_toolkits()) {
    installations.push_back({"CUDA " + toolkit.version.text(), resolve_path(toolkit.root)});
  }
  return installations;
}

}  // namespace cudahost
