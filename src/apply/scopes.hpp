#pragma once

#include <vector>

#include "toolchain/inventory.hpp"
#include "transaction/scope.hpp"

namespace cudahost {

// For Scope::machine, discovery skips every location that an unprivileged user can write.
Inventory make_inventory(Scope scope);
// Throws an Error if `scope` is Scope::machine and an unprivileged user can write `path`.
void require_trusted(Scope scope, const fs::path& path);

// Selects the scope keys for `status` and `rollback`.
struct ScopeFilter {
  bool user = false;
  bool machine = false;
  fs::path project;

  [[nodiscard]] bool is_unrestricted() const { return !user && !machine && project.empty(); }
  [[nodiscard]] bool matches_scope(const ScopeKey& scope_key) const;
};

// A toolkit, a Visual Studio or a props file, which a choice must be applied again to cover.
struct Installation {
  std::string name;
  fs::path path;
};
std::vector<Installation> find_installations(const Entry& entry, Inventory& inventory);

}  // namespace cudahost
