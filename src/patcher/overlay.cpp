#include "patcher/overlay.hpp"

#include <algorithm>
#include <ranges>

#include "base/embedded.hpp"
#include "base/error.hpp"
#include "base/lists.hpp"
#include "patcher/msbuild_text.hpp"
#include "patcher/toolsets.hpp"
#include "shim/msvc/msvc_shim.hpp"

namespace cudahost {
namespace {

constexpr std::string_view kIsCudaProject = "'$(CudaToolkitNvccPath)' != '' and '$(CudaHostEnabled)' != 'false'";

// NVIDIA's targets parse the path as a list and as a template, and then pass it to cmd.exe.
std::string escape_ccbin_path(const fs::path& path) {
  const std::string text = path.string();
  if (const size_t position = text.find_first_of(";%$[]`"); position != std::string::npos) {
    throw_input_error(
        "NVIDIA's build files would take the {} in {} as syntax: install that compiler in another directory",
        text[position], path);
  }
  return escape_msbuild_literal(text);
}

fs::path get_shim_bin(const HostInvocation& invocation, Target target, ShimLayout layout) {
  return invocation.shim->directory / get_shim_program(target, layout).parent_path();
}

// Up to CUDA 9.1 classic Intel is named directly, in the environment that its own toolset sets up.
fs::path get_legacy_ccbin(const HostInvocation& invocation, Target target) {
  const Host& host = invocation.toolchain.host;
  return host.kind == HostKind::icl ? find_target_compiler(host, target)
                                    : get_shim_bin(invocation, target, ShimLayout::legacy);
}

std::string format_linker_directories(const Host& host, Target target) {
  Strings directories;
  for (const fs::path& directory : find_host_runtime_directories(host, target))
    directories.push_back(escape_msbuild_literal(directory.string()));
  return join_strings(directories, ";");
}

Properties get_compiler_properties(const HostInvocation& invocation) {
  const Host& host = invocation.toolchain.host;
  return {{"CudaHostName", escape_msbuild_literal(host.name())},
          {"_CudaHostX64", escape_ccbin_path(get_shim_bin(invocation, Target::x64, ShimLayout::current))},
          {"_CudaHostX86", escape_ccbin_path(get_shim_bin(invocation, Target::x86, ShimLayout::current))},
          {"_CudaHostOldX64", escape_ccbin_path(get_legacy_ccbin(invocation, Target::x64))},
          {"_CudaHostOldX86", escape_ccbin_path(get_legacy_ccbin(invocation, Target::x86))},
          {"_CudaHostOptions", escape_msbuild_literal(join_strings(invocation.nvcc_options, " "))},
          {"_CudaHostLibrariesX64", format_linker_directories(host, Target::x64)},
          {"_CudaHostLibrariesX86", format_linker_directories(host, Target::x86)},
          {"_CudaHostOldIsDirect", host.kind == HostKind::icl ? "true" : "false"},
          {"_CudaHostOwnMsvc", host.msvc ? host.msvc->get_toolset_name() : ""}};
}

std::string join_conditions(Strings conditions) {
  std::erase(conditions, "");
  return join_strings(conditions, " and ");
}

std::string format_bindings(const OverlayRule& rule, const std::string& rule_id, const std::string& guard) {
  const auto format_binding = [&](const std::string& condition, Properties properties) {
    properties.emplace(properties.begin(), "_CudaHostBound", rule_id);
    return format_property_group(join_conditions({guard, condition}), properties);
  };
  if (!rule.host.empty()) return format_binding("", get_compiler_properties(rule.invocations.front()));
  std::string text = format_binding(format_msvc_condition(), {{"CudaHostName", ""}});
  // The last group that matches wins, and the preferred host is the first.
  for (const HostInvocation& invocation : std::views::reverse(rule.invocations)) {
    text += format_binding(format_toolset_condition(invocation.toolchain.host), get_compiler_properties(invocation));
  }
  return text;
}

std::string format_selection(Rank rank, const OverlayRule& rule, const std::string& rule_id) {
  const std::string toolset =
      rule.toolset.empty() ? "" : fmt::format("'$(PlatformToolset)' == '{}'", escape_msbuild_literal(rule.toolset));
  return format_property_group(
      join_conditions({std::string(kIsCudaProject), format_precedence_condition(rank, "_CudaHostRank"), toolset}),
      {{"_CudaHostRank", format_rank(rank)},
       {"_CudaHostWish", rule_id},
       {"_CudaHostSource", "$(MSBuildThisFileFullPath)"},
       {"_CudaHostAdvice", escape_msbuild_literal(rule.advice)}});
}

std::string format_binding_import(const OverlayRule& rule, const std::string& rule_id) {
  const std::string file = format_home_path(get_binding_path(rule));
  return fmt::format(
      "  <Import Project=\"{0}\" Condition=\"'$(_CudaHostWish)' == '{1}' and '$(_CudaHostBound)' != '{1}' and "
      "Exists('{0}')\" />\n",
      file, rule_id);
}

// The part of an overlay that is the same for all rules.
std::string format_fixed_targets() {
  std::string text;
  for (const char* name : {"host.targets", "incremental.targets", "invalidation.targets", "cleanup.targets"})
    text += get_embedded_project_body(name);
  // invalidation.targets writes this text to a file, for builds that load no overlay.
  const std::string cleanup_text = escape_msbuild_literal(get_embedded_file("msbuild/cleanup.targets"));
  return text + format_property_group("'$(CudaHostCcbin)' != ''", {{"_CudaHostCleanupText", cleanup_text}});
}

}  // namespace

std::string format_rank(Rank rank) {
  // Of two nested project directories, the inner one has the longer path. No path is shorter than C:\.
  if (rank == Rank::project) return "$(MSBuildThisFileDirectory.Length)";
  return rank == Rank::one_command ? "99999" : std::to_string(static_cast<int>(rank));
}

std::string format_precedence_condition(Rank rank, std::string_view property) {
  return fmt::format("'0$({})' &lt;= '{}'", property, format_rank(rank));
}

HostInvocation plan_overlay_invocation(Inventory& inventory, const Toolchain& toolchain, const ShimStore& store) {
  // Without a toolkit there is nothing to probe, and the shim is the same for all.
  HostInvocation invocation = toolchain.toolkit.root.empty()
                                  ? HostInvocation{toolchain, get_repair_descriptions(toolchain.host)}
                                  : plan_invocation(inventory, toolchain, store);
  invocation.nvcc_options = get_nvcc_options(toolchain.host);
  if (invocation.shim) return invocation;
  // Even the default MSVC needs one here, since a project may select another.
  invocation.shim = plan_msvc_shim(inventory.machine(), toolchain.host, *toolchain.msvc, false, store);
  invocation.ccbin = invocation.shim->directory / get_shim_program(Target::x64, ShimLayout::current);
  return invocation;
}

fs::path get_binding_path(const OverlayRule& rule) {
  return fs::path("choices") / ((rule.host.empty() ? "own-toolset" : make_slug(to_lower_ascii(rule.host))) + ".props");
}

std::string format_binding_file(const OverlayRule& rule) {
  return format_msbuild_file(format_bindings(rule, get_binding_path(rule).stem().string(), ""));
}

std::string format_overlay(Rank rank, const std::vector<OverlayRule>& rules) {
  if (rules.empty()) return "";
  std::vector<OverlayRule> ordered_rules = rules;
  std::ranges::stable_partition(ordered_rules, [](const OverlayRule& rule) { return rule.toolset.empty(); });

  std::string selections;
  Strings bindings;
  for (const OverlayRule& rule : ordered_rules) {
    const std::string rule_id = rank == Rank::project
                                    ? get_binding_path(rule).stem().string()
                                    : fmt::format("rule {} of rank {}", bindings.size() + 1, format_rank(rank));
    selections += format_selection(rank, rule, rule_id);
    const std::string binding = rank == Rank::project
                                    ? format_binding_import(rule, rule_id)
                                    : format_bindings(rule, rule_id, "'$(_CudaHostWish)' == '" + rule_id + "'");
    append_unique(bindings, binding);
  }
  return selections + join_strings(bindings, "") + format_fixed_targets();
}

std::string format_command_overlay(const std::vector<OverlayRule>& rules, const fs::path& import_first) {
  const std::string imported_path = escape_msbuild_literal(import_first.string());
  return format_msbuild_file(
      (imported_path.empty()
           ? ""
           : fmt::format("  <Import Project=\"{0}\" Condition=\"Exists('{0}')\" />\n", imported_path)) +
      format_overlay(Rank::one_command, rules) + std::string(get_embedded_project_body("command.targets")));
}

}  // namespace cudahost
