#include "diagnoses/resolved_build.hpp"

namespace cudahost {

bool ResolvedBuild::may_use_opencl() const {
  return context.is_local && (build.uses_opencl || build.kind == Build::Kind::shell);
}

const Toolchain* ResolvedBuild::get_rejected_toolchain() const {
  const SupportStatus worst_usable = uses_cudahost ? SupportStatus::bridged : SupportStatus::supported;
  return toolchain && toolchain->support_status > worst_usable ? &*toolchain : nullptr;
}

std::optional<std::string> ResolvedBuild::find_rejection(Incompatibility incompatibility) const {
  const auto entry = incompatibilities.find(incompatibility);
  if (entry == incompatibilities.end()) return std::nullopt;
  return format_rejection(*toolchain, entry->second);
}

std::string format_rejection(const Toolchain& toolchain, std::string_view reason) {
  return fmt::format("{}, as {}", toolchain.name(), reason);
}

}  // namespace cudahost
