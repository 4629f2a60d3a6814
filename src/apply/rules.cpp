#include "apply/rules.hpp"

#include <algorithm>

#include "apply/scopes.hpp"
#include "base/error.hpp"
#include "patcher/toolsets.hpp"
#include "platform/files.hpp"
#include "toolchain/broken_toolchain.hpp"

namespace cudahost {
namespace {

// Empty if no toolkit matches and `needs_toolkit` is false.
std::vector<Toolkit> find_candidate_toolkits(const Rule& rule, const ScopeKey& scope_key, Inventory& inventory,
                                             bool needs_toolkit) {
  const std::vector<Toolkit> toolkits = rule.cuda.empty() ? inventory.find_active_toolkits() : inventory.get_toolkits();
  if (const auto version = Version::parse(rule.cuda); !needs_toolkit && (version || rule.cuda.empty())) {
    const auto matches_version = [&](const Toolkit& toolkit) {
      return !version || toolkit.version.starts_with(*version);
    };
    // NVIDIA's props files, and an earlier rule, may remain after their toolkit is removed.
    const bool may_be_absent = toolkits.empty() || scope_key.in_place || !rule.compiler.empty();
    if (may_be_absent && std::ranges::none_of(toolkits, matches_version)) return {};
  }
  const Toolkit named_toolkit = inventory.find_toolkit(rule.cuda);
  // Each MSBuild project selects its own toolkit, so the test build can use any that accepts the host.
  return rule.cuda.empty() && inventory.machine().windows ? toolkits : std::vector{named_toolkit};
}

Toolchain select_toolchain(const Host& host, const std::vector<Toolkit>& toolkits, Inventory& inventory) {
  for (const Toolkit& toolkit : toolkits) {
    if (Toolchain toolchain = inventory.assess_toolchain(toolkit, host);
        toolchain.support_status != SupportStatus::broken)
      return toolchain;
  }
  if (!toolkits.empty()) return inventory.assess_toolchain(toolkits.front(), host);
  const std::optional<Msvc> msvc = host.msvc ? host.msvc : inventory.find_project_msvc();
  if (is_for_windows(host.kind) && !msvc) {
    throw_input_error("{} needs the headers and libraries of Visual Studio's C++ tools: install those first",
                      host.name());
  }
  return {{}, host, msvc};
}

std::vector<Host> find_toolset_hosts(const std::string& toolset, Inventory& inventory) {
  std::vector<Host> hosts = inventory.find_hosts();
  std::erase_if(hosts, [&](const Host& host) {
    return !host.is_active || std::ranges::none_of(get_toolset_names(host), [&](const std::string& name) {
      return toolset.empty() || equals_ignoring_case(name, toolset);
    });
  });
  return hosts;
}

Host resolve_named_host(Rule& rule, const ScopeKey& scope_key, Inventory& inventory) {
  // An earlier rule keeps its compiler, whatever this shell's PATH would find under that name.
  const std::string requested = is_file(rule.compiler) ? rule.compiler.string() : rule.host;
  // Checked before find_host, whose probe executes any compiler but MSVC.
  const bool is_msvc =
      inventory.machine().windows && to_lower_ascii(fs::path(requested).filename().string()) == "cl.exe";
  if (is_path(requested) && !is_msvc) require_trusted(scope_key.scope, requested);
  const Host host = inventory.find_host(requested);
  const Version release = host.msvc ? Version{host.version[0], host.version[1]} : Version{host.version[0]};
  rule.name = HostName::parse(rule.host) ? rule.host : fmt::format("{}@{}", to_string(host.kind), release.text());
  rule.compiler = host.compiler;
  return host;
}

}  // namespace

Rules insert_rule(Rules rules, const Rule& rule, const ScopeKey& scope_key) {
  std::erase_if(rules, [&](const Rule& existing) {
    const bool has_same_files =
        !scope_key.in_place || (is_same_path(existing.props, rule.props) &&
                                (!rule.props.empty() || rule.cuda.empty() || existing.cuda == rule.cuda));
    return has_same_files && equals_ignoring_case(existing.toolset, rule.toolset);
  });
  rules.push_back(rule);
  return rules;
}

std::vector<Toolchain> resolve_rule(Rule& rule, const ScopeKey& scope_key, Inventory& inventory, bool needs_toolkit) {
  const std::vector<Toolkit> toolkits = find_candidate_toolkits(rule, scope_key, inventory, needs_toolkit);
  std::vector<Toolchain> toolchains;
  if (rule.host.empty()) {
    for (const Host& host : find_toolset_hosts(rule.toolset, inventory))
      toolchains.push_back(select_toolchain(host, toolkits, inventory));
    std::erase_if(toolchains, [&](const Toolchain& toolchain) {
      return toolchain.support_status == SupportStatus::broken ||
             (scope_key.scope == Scope::machine && is_writable_by_unprivileged_users(toolchain.host.compiler));
    });
    return toolchains;
  }
  const Toolchain toolchain = select_toolchain(resolve_named_host(rule, scope_key, inventory), toolkits, inventory);
  if (toolchain.support_status == SupportStatus::broken) throw_broken_toolchain(inventory, toolchain);
  require_trusted(scope_key.scope, toolchain.toolkit.nvcc);
  if (toolchain.msvc) require_trusted(scope_key.scope, toolchain.msvc->tools);
  if (!toolchain.host.msvc) require_trusted(scope_key.scope, toolchain.host.compiler);
  return {toolchain};
}

std::string describe_rule(const Rule& rule, const std::vector<Toolchain>& toolchains) {
  Strings hosts;
  for (const Toolchain& toolchain : toolchains) {
    hosts.push_back(toolchain.host.name() +
                    (rule.host.empty() ? " for " + get_toolset_names(toolchain.host).front() : ""));
  }
  std::string text = join_strings(hosts, ", ");
  if (rule.host.empty()) text = "each project's own compiler" + (hosts.empty() ? "" : " (" + text + ")");
  if (!rule.toolset.empty()) text += " where the toolset is " + rule.toolset;
  return rule.props.empty() ? text : fmt::format("{} in {}", text, rule.props);
}

}  // namespace cudahost
