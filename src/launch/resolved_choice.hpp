#pragma once

#include <string>

#include "choice/choice.hpp"
#include "toolchain/inventory.hpp"

namespace cudahost {

struct ResolvedChoice {
  Toolchain toolchain;
  std::string toolkit_reason;
  std::string host_reason;
};

// Finds what `choice` names on this machine, and the default for a half that it leaves open.
// Throws for a broken toolchain. The result is bridged only if `choice` names its host.
ResolvedChoice resolve_choice(Inventory& inventory, const Choice& choice);

}  // namespace cudahost
