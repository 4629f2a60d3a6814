#pragma once

#include "shim/gnu/repairs.hpp"
#include "toolchain/inventory.hpp"

namespace cudahost {

// The repairs that `toolchain` needs, with their lists of headers complete. When the host or its library is newer than
// the toolkit accepts, a probe of the front end selects them. For any other toolchain no program is run.
GnuRepairs find_needed_repairs(Inventory& inventory, const Toolchain& toolchain);

}  // namespace cudahost
