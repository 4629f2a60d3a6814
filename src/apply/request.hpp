#pragma once

#include <string>

#include "transaction/scope.hpp"

namespace cudahost {

// The validated options of one `apply`. Its paths are absolute.
struct Request {
  ScopeKey scope_key;
  Rule rule;  // not yet resolved
  bool integrate = false;
  bool opencl = false;
  fs::path copy_to;
  bool prove = true;

  // Whether the request sets a rule for the host compiler.
  [[nodiscard]] bool chooses_host() const {
    return !rule.host.empty() || !rule.toolset.empty() || (!integrate && !opencl);
  }
  [[nodiscard]] bool retargets() const { return scope_key.scope == Scope::project && !rule.cuda.empty() && !opencl; }

  // The arguments that repeat this request, without the options that do not affect the written files.
  [[nodiscard]] Strings command() const;
};

// The options that select the scope of `scope_key`.
Strings get_scope_options(const ScopeKey& scope_key);
std::string format_cudahost_command(const Strings& arguments);

}  // namespace cudahost
