#pragma once

#include <string>

#include "apply/request.hpp"
#include "apply/scopes.hpp"
#include "choice/entries.hpp"

namespace cudahost {

// The options of `apply`, as the user gave them.
struct ApplyOptions {
  std::string toolset;
  bool in_place = false;
  std::string props;
  bool integrate = false;
  bool opencl = false;
  std::string copy_to;
  bool no_verify = false;
};

// Throws if the options exclude each other, or do not apply to this system.
Request make_request(const ApplyOptions& options, const ToolchainRequest& toolchain, const ScopeFilter& scope);

}  // namespace cudahost
