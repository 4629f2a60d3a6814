#pragma once

#include <vector>

#include "toolchain/inventory.hpp"
#include "verify/report.hpp"

namespace cudahost {

// Adds the diagnoses that match each failed sample's log. `toolchain` is null when another machine built them.
void diagnose_samples(std::vector<SampleResult>& samples, Inventory& inventory, const Toolchain* toolchain);

}  // namespace cudahost
