#pragma once

#include <vector>

#include "apply/scopes.hpp"

namespace cudahost {

struct ChoiceStatus {
  Entry entry;
  size_t earlier_count = 0;  // the number of older entries with the same scope key
  Strings drift;             // the changes to its files and dependencies since it was applied
};

struct Status {
  std::vector<ChoiceStatus> choices;
  Strings notes;

  [[nodiscard]] bool has_drift() const;
};

// First undoes an interrupted transaction, if this account has the permission.
Status read_status(const ScopeFilter& filter);

}  // namespace cudahost
