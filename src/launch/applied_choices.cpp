#include "launch/applied_choices.hpp"

#include "choice/entries.hpp"
#include "launch/exec_environment.hpp"
#include "platform/files.hpp"
#include "toolchain/pytorch.hpp"
#include "toolchain/toolkit_selection.hpp"
#include "transaction/scope.hpp"

namespace cudahost {
namespace {

Precedence get_scope_precedence(const ScopeKey& scope_key) {
  Precedence precedence{scope_key.scope == Scope::user ? Tier::user : Tier::machine};
  if (scope_key.scope == Scope::project) precedence = make_directory_precedence(scope_key.project);
  precedence.is_applied = true;
  return precedence;
}

ChoiceEntry make_rule_entry(const ScopeKey& scope_key, const Rule& rule, ChoiceValue value) {
  Precedence precedence = get_scope_precedence(scope_key);
  precedence.is_for_one_toolset = !rule.toolset.empty();
  return {"the choice applied for " + describe(scope_key), precedence, std::move(value)};
}

// cudahost.toml names only a release, and the rule may add the directory of a toolkit that has it.
bool is_toolkit_of_config(const std::string& cuda, const Config& config, Inventory& inventory) {
  if (cuda == config.cuda || !is_path(cuda)) return cuda == config.cuda;
  const std::optional<Toolkit> toolkit = inventory.identify_toolkit(cuda);
  // A toolkit that has gone stays chosen, so that the error names it.
  if (!toolkit) return true;
  return config.cuda == toolkit->version.text() || follows_pytorch(config, toolkit->version, inventory.machine());
}

}  // namespace

bool follows_pytorch(const Config& config, const Version& version, const Machine& machine) {
  if (config.cuda != kPyTorchRelease) return false;
  const std::optional<PyTorch> pytorch = find_active_pytorch(machine);
  return pytorch && pytorch->cuda == version;
}

std::vector<Entry> read_applied_entries(const fs::path& directory) {
  std::vector<Entry> entries;
  for (const Scope scope : {Scope::user, Scope::machine}) {
    for (const Entry& entry : read_journal(get_scope_home(scope)).get_active_entries()) {
      const ScopeKey& key = entry.scope_key;
      const bool covers_directory = key.scope != Scope::project || is_inside(resolve_path(directory), key.project);
      if (covers_directory && !key.in_place) entries.push_back(entry);
    }
  }
  return entries;
}

ChoiceEntries get_command_entries(const std::vector<Entry>& applied, const Config& config, Inventory& inventory) {
  const Machine& machine = inventory.machine();
  ChoiceEntries entries;
  for (const Entry& entry : applied) {
    // On Linux `apply --project` also writes the pair to cudahost.toml, and a later edit of that file overrides it.
    const bool follows_config = entry.scope_key.scope == Scope::project && !machine.windows;
    for (const Rule& rule : entry.rules) {
      if (!rule.toolset.empty() || (follows_config && rule.name != config.host)) continue;
      const std::string host = is_file(rule.compiler) ? rule.compiler.string() : rule.host;
      const std::string cuda = !follows_config || is_toolkit_of_config(rule.cuda, config, inventory) ? rule.cuda : "";
      entries.push_back(make_rule_entry(entry.scope_key, rule, make_choice_value(cuda, host)));
    }
  }
  entries.push_back(
      {"the `cudahost exec` around this command",
       {Tier::launch_environment},
       make_choice_value(machine.environment.get(kExecToolkitVariable), machine.environment.get(kExecHostVariable))});
  return entries;
}

ChoiceEntries get_msbuild_entries(const std::vector<Entry>& applied, const std::string& toolset) {
  ChoiceEntries entries;
  for (const Entry& entry : applied) {
    for (const Rule& rule : entry.rules) {
      if (!rule.toolset.empty() && !equals_ignoring_case(rule.toolset, toolset)) continue;
      entries.push_back(
          make_rule_entry(entry.scope_key, rule, {.host = rule.host.empty() ? "" : rule.compiler.string()}));
    }
  }
  return entries;
}

std::optional<fs::path> find_applied_opencl(const std::vector<Entry>& applied) {
  const Entry* winner = nullptr;
  for (const Entry& entry : applied) {
    if (entry.opencl.empty()) continue;
    if (winner == nullptr || get_scope_precedence(winner->scope_key) < get_scope_precedence(entry.scope_key))
      winner = &entry;
  }
  if (winner == nullptr) return std::nullopt;
  return get_opencl_directory(*winner);
}

}  // namespace cudahost
