#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/path.hpp"
#include "base/text.hpp"

// Finds the files that nvcc's device compiler has written by the time that the host compiles.
namespace cudahost {

inline constexpr std::string_view kStubFileSuffix = ".cudafe1.stub.c";

// What the device compiler wrote for one architecture.
struct DeviceOutput {
  std::string stubs;               // states each parameter's offset and each variable's size
  std::optional<std::string> ptx;  // states each parameter's size; a compile that makes LTO IR alone has none
  std::string architecture;        // such as compute_90; empty when the compile has only one
};

// The name of the file of launch stubs that the front end's output includes. Fails when there is none.
std::string_view find_stub_file_name(std::string_view generated);

// Reads `stub_file` and the PTX beside it.
DeviceOutput read_device_output(const fs::path& stub_file);

// nvcc writes a file of stubs for each architecture, and the host compiles only the last: `stub_file`, whose content is
// `stubs`. Returns the others.
std::vector<fs::path> find_other_stub_files(const fs::path& stub_file, std::string_view stubs,
                                            const Strings& host_arguments);

}  // namespace cudahost
