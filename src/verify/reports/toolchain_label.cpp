#include "verify/reports/toolchain_label.hpp"

#include "shim/invocation_report.hpp"
#include "verify/tool_output.hpp"

namespace cudahost {

ToolchainLabel make_toolchain_label(const HostInvocation& invocation) {
  const Toolchain& toolchain = invocation.toolchain;
  ToolchainLabel label{toolchain.toolkit.version.text(), toolchain.host.name(), toolchain.support_status,
                       sanitize_text(describe(invocation))};
  label.document = invocation;
  return label;
}

}  // namespace cudahost
