#pragma once

#include <vector>

#include "apply/request.hpp"
#include "toolchain/inventory.hpp"

namespace cudahost {

// Appends `rule`, and removes any earlier rule for the same projects.
Rules insert_rule(Rules rules, const Rule& rule, const ScopeKey& scope_key);

// Returns one toolchain for a named host, and otherwise one for each toolset's compiler. Sets `rule.name` and
// `rule.compiler`. Unless `needs_toolkit`, the toolchains have an empty toolkit when none is installed.
std::vector<Toolchain> resolve_rule(Rule& rule, const ScopeKey& scope_key, Inventory& inventory, bool needs_toolkit);

// Such as "clang-cl@22.1.8 where the toolset is v143".
std::string describe_rule(const Rule& rule, const std::vector<Toolchain>& toolchains);

}  // namespace cudahost
