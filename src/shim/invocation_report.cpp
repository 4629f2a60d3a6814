#include "shim/invocation_report.hpp"

#include <fmt/format.h>

namespace cudahost {

std::string describe(const HostInvocation& invocation) {
  const Toolchain& toolchain = invocation.toolchain;
  std::string text = fmt::format("{}: {}", toolchain.name(), to_string(toolchain.support_status));
  if (!toolchain.reason.empty()) text += ", because " + toolchain.reason;
  if (!toolchain.unevaluated_check.empty()) text += "\n  not checked: " + toolchain.unevaluated_check;
  for (const RepairDescription& repair : invocation.repairs)
    text += fmt::format("\n  repair {}: {}", repair.name, repair.reason);
  return text;
}

void to_json(Json& to, const Toolkit& toolkit) {
  to = {{"version", toolkit.version},
        {"root", toolkit.root},
        {"nvcc", toolkit.nvcc},
        {"found_by", toolkit.discovery_source}};
}

void to_json(Json& to, const Host& host) {
  to = {{"name", host.name()},
        {"kind", to_string(host.kind)},
        {"version", host.version},
        {"compiler", host.compiler},
        {"found_by", host.discovery_source}};
}

void to_json(Json& to, const HostInvocation& invocation) {
  to = {{"toolkit", invocation.toolchain.toolkit},
        {"host", invocation.toolchain.host},
        {"standing", to_string(invocation.toolchain.support_status)},
        {"reason", invocation.toolchain.reason},
        {"ccbin", invocation.ccbin},
        {"repairs", Json::array()}};
  if (!invocation.nvcc_options.empty()) to["nvcc_options"] = invocation.nvcc_options;
  for (const RepairDescription& repair : invocation.repairs)
    to["repairs"].push_back({{"name", repair.name}, {"reason", repair.reason}});
}

}  // namespace cudahost
