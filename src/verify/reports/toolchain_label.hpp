#pragma once

#include "shim/host_invocation.hpp"
#include "verify/report.hpp"

namespace cudahost {

ToolchainLabel make_toolchain_label(const HostInvocation& invocation);

}  // namespace cudahost
