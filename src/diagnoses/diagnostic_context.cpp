#include "diagnoses/diagnostic_context.hpp"

#include <algorithm>

#include "platform/files.hpp"

namespace cudahost {
namespace {

bool names_host_config(const BuildInfo& build_info) { return build_info.file.ends_with("host_config.h"); }

std::optional<Toolkit> find_toolkit_of_header(const Machine& machine, const fs::path& header) {
  fs::path directory = normalize_path(header).parent_path();
  for (; directory.has_relative_path(); directory = directory.parent_path()) {
    // targets/x86_64-linux may have a link to nvcc, but is not a toolkit's root.
    if (directory.parent_path().filename() == "targets") continue;
    if (auto toolkit = read_toolkit(machine, directory)) return toolkit;
  }
  return std::nullopt;
}

bool matches_logged_toolkit(const DiagnosticContext& context, const LocalityRules& rules, const Toolkit& toolkit) {
  const Version& logged_version = context.build_info.cuda;
  if (!logged_version.empty() && toolkit.version != logged_version) return false;
  return rules.matches_toolkit == nullptr || rules.matches_toolkit(context, toolkit);
}

// Sets `context.toolkit` if possible. Returns false if the log's toolkit shows that it is from another machine.
bool find_logged_toolkit(DiagnosticContext& context, const LocalityRules& rules) {
  const BuildInfo& build_info = context.build_info;
  if (names_host_config(build_info)) {
    context.toolkit = find_toolkit_of_header(context.get_machine(), build_info.file);
    return context.toolkit && matches_logged_toolkit(context, rules, *context.toolkit);
  }
  for (const Toolkit& toolkit : context.inventory->get_toolkits()) {
    if (matches_logged_toolkit(context, rules, toolkit)) {
      context.toolkit = toolkit;
      return true;
    }
    // A log that names no version is assumed to be about the default toolkit, which is the first.
    if (build_info.cuda.empty()) break;
  }
  return build_info.cuda.empty() || rules.allows_missing_toolkit;
}

// The same for `context.host`.
bool find_logged_host(DiagnosticContext& context, const LocalityRules& rules) {
  if (!context.is_windows()) return rules.find_linux_host == nullptr || rules.find_linux_host(context);
  const Version& msvc = context.build_info.msvc;
  return msvc.empty() || context.select_host(HostKind::msvc, {msvc[0], msvc[1]});
}

bool matches_system_and_files(const DiagnosticContext& context, const Diagnosis& diagnosis) {
  const bool windows = context.get_machine().windows;
  if (context.is_windows() != windows || !diagnosis.can_occur_on(windows)) return false;
  const std::string& file = context.build_info.file;
  return file.empty() || is_file(file) || directory_exists(file);
}

}  // namespace

std::string DiagnosticContext::get_project_directory() const {
  return is_local && !build_info.file.empty() ? fs::path(build_info.file).parent_path().string() : ".";
}

std::vector<Toolkit> DiagnosticContext::get_toolkits() const {
  return is_local ? inventory->get_toolkits() : std::vector<Toolkit>();
}

std::vector<Host> DiagnosticContext::find_hosts(HostKind kind) const {
  std::vector<Host> hosts = is_local ? inventory->find_hosts(kind) : std::vector<Host>();
  if (!hosts.empty()) std::ranges::stable_sort(hosts.begin() + 1, hosts.end(), std::greater(), &Host::version);
  return hosts;
}

bool DiagnosticContext::select_host(HostKind kind, const Version& version) {
  const std::vector<Host> hosts = inventory->find_hosts(kind);
  const auto match =
      std::ranges::find_if(hosts, [&version](const Host& other) { return other.version.starts_with(version); });
  if (match == hosts.end()) return false;
  host = *match;
  return true;
}

DiagnosticContext make_toolchain_context(Inventory& inventory, const Toolchain& toolchain, BuildInfo build_info) {
  const Host& host = toolchain.host;
  build_info.windows = inventory.machine().windows;
  build_info.cuda = toolchain.toolkit.version;
  if (toolchain.msvc) build_info.msvc = toolchain.msvc->version;
  if (host.kind == HostKind::gcc) build_info.gcc = host.version;
  if (host.kind == HostKind::clang || host.kind == HostKind::clang_cl) build_info.clang = host.version;
  return {.inventory = &inventory, .build_info = build_info, .toolkit = toolchain.toolkit, .host = host};
}

DiagnosticContext make_log_context(Inventory& inventory, const Diagnosis& diagnosis, const BuildInfo& build_info) {
  DiagnosticContext context{.inventory = &inventory, .build_info = build_info};
  if (!build_info.windows && diagnosis.platform != PlatformFilter::anywhere)
    context.build_info.windows = diagnosis.platform == PlatformFilter::on_windows;

  const bool is_local = matches_system_and_files(context, diagnosis) &&
                        find_logged_toolkit(context, diagnosis.locality) &&
                        find_logged_host(context, diagnosis.locality);
  if (!is_local) return {.inventory = &inventory, .build_info = context.build_info, .is_local = false};
  if (context.toolkit && names_host_config(build_info)) context.build_info.cuda = context.toolkit->version;
  return context;
}

}  // namespace cudahost
