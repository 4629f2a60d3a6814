#pragma once

#include <string>

#include "base/json.hpp"
#include "shim/host_invocation.hpp"

// The text and JSON forms of a HostInvocation, which several commands report.
namespace cudahost {

// The toolchain with its support status, and for a bridged one the reason and each repair.
std::string describe(const HostInvocation& invocation);

void to_json(Json& to, const Toolkit& toolkit);
void to_json(Json& to, const Host& host);
void to_json(Json& to, const HostInvocation& invocation);

}  // namespace cudahost
