#pragma once

#include <string>
#include <vector>

#include "shim/text/stub_files.hpp"

// Adds assertions that the host lays out kernel parameters and device variables as the device does.
namespace cudahost {

// Returns the stubs of `compiled`, with assertions for its architecture and for those of `other_stub_files`.
std::string add_layout_assertions(const DeviceOutput& compiled, const std::vector<fs::path>& other_stub_files = {});

// The same for `stub_file` and every other architecture of the compile that has `host_arguments`.
std::string read_checked_stubs(const fs::path& stub_file, const Strings& host_arguments);

}  // namespace cudahost
