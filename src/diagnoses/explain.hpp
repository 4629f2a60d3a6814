#pragma once

#include <string_view>
#include <vector>

#include "diagnoses/finding.hpp"
#include "diagnoses/log/log_scan.hpp"
#include "toolchain/inventory.hpp"

namespace cudahost {

// Diagnoses the `output` of a build that used `toolchain` on this machine. Returns the likeliest cause first, and
// nothing for unrecognised or binary output.
std::vector<Finding> explain_output(std::string_view output, Inventory& inventory, const Toolchain& toolchain);

// The same for a log, which may be from another machine.
std::vector<Finding> explain_log(const LogScan& scan, Inventory& inventory);

}  // namespace cudahost
