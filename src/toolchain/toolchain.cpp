#include "toolchain/toolchain.hpp"

#include "toolchain/gnu_incompatibilities.hpp"
#include "toolchain/header_checks.hpp"

namespace cudahost {
namespace {

Toolchain with_status(Toolchain toolchain, SupportStatus support_status, std::string reason) {
  toolchain.support_status = support_status;
  toolchain.reason = std::move(reason);
  return toolchain;
}

// nvcc always sees MSVC on Windows. Forcing a version that either header rejects crashes its front end.
Toolchain assess_windows_support(Toolchain toolchain) {
  if (!toolchain.msvc) {
    return with_status(toolchain, SupportStatus::broken,
                       "it needs the headers and libraries of Visual Studio's C++ tools, and none are installed");
  }
  const Macros msvc_macros = make_msvc_host(*toolchain.msvc).macros;
  std::vector<HeaderCheck> checks{check_host_config(toolchain.toolkit, msvc_macros),
                                  check_msvc_library(*toolchain.msvc, add_nvcc_macros(msvc_macros, toolchain.toolkit))};
  if (toolchain.host.macros.contains("__clang__"))
    checks.push_back(check_msvc_library(*toolchain.msvc, toolchain.host.macros));
  for (const HeaderCheck& check : checks) {
    toolchain.library_requirement = check.library_requirement;
    if (!check.error.empty()) return with_status(toolchain, SupportStatus::broken, check.error);
    if (!check.unevaluated_check.empty()) toolchain.unevaluated_check = check.unevaluated_check;
  }
  if (toolchain.host.kind == HostKind::msvc) return toolchain;
  return with_status(toolchain, SupportStatus::bridged, "nvcc takes no compiler but MSVC on Windows");
}

Toolchain assess_linux_support(Toolchain toolchain) {
  toolchain.unevaluated_check = check_host_config(toolchain.toolkit, toolchain.host.macros).unevaluated_check;
  const Incompatibilities incompatibilities = find_incompatibilities(toolchain.toolkit, toolchain.host);
  if (incompatibilities.empty()) return toolchain;

  Macros forced_macros = toolchain.host.macros;
  forced_macros.emplace("__NV_NO_HOST_COMPILER_CHECK", 1);
  const std::string unconditional_error = check_host_config(toolchain.toolkit, forced_macros).error;
  if (!unconditional_error.empty()) return with_status(toolchain, SupportStatus::broken, unconditional_error);
  return with_status(toolchain, SupportStatus::bridged, incompatibilities.begin()->second);
}

}  // namespace

std::string_view to_string(SupportStatus support_status) {
  if (support_status == SupportStatus::supported) return "supported";
  return support_status == SupportStatus::bridged ? "bridged" : "broken";
}

std::string Toolchain::name() const { return fmt::format("CUDA {} with {}", toolkit.version.text(), host.name()); }

Toolchain assess_support(const Toolkit& toolkit, const Host& host, const std::optional<Msvc>& msvc) {
  const Toolchain toolchain{toolkit, host, msvc};
  return is_for_windows(host.kind) ? assess_windows_support(toolchain) : assess_linux_support(toolchain);
}

}  // namespace cudahost
