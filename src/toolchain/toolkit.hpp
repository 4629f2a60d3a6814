#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/path.hpp"
#include "base/version.hpp"
#include "toolchain/machine.hpp"
#include "toolchain/nvcc_query.hpp"

namespace cudahost {

struct Toolkit {
  Version version;  // major and minor
  fs::path root;
  fs::path nvcc;
  fs::path include;
  fs::path host_config;
  std::string discovery_source;
  bool is_active = true;  // as its SearchLocation is; an inactive toolkit is used only when it is named
  fs::path wrapper;       // a script outside the toolkit, through which it was found

  // What the user runs as nvcc.
  [[nodiscard]] const fs::path& get_entry_point() const { return wrapper.empty() ? nvcc : wrapper; }
};

// Where a toolkit for Linux may keep its own libraries, apart from those of the conda environment that contains it.
inline Paths get_library_directories(const Toolkit& toolkit) {
  const fs::path target = toolkit.include.parent_path();
  return {target / "lib64", target / "lib"};
}

// A directory of symbolic links that mirrors a toolkit's root has a link of this name to that root.
inline constexpr const char* kMirroredRootLink = "cudahost-mirrored-root";

// CUDA's headers and driver write 12.4 as 12040.
inline Version decode_cuda_version(int number) { return {number / 1000, number % 1000 / 10}; }

// `location` is a toolkit's root, its bin directory, its nvcc, or a conda environment. Runs no program.
std::optional<Toolkit> read_toolkit(const Machine& machine, const fs::path& location);

// Also accepts a script that wraps a toolkit's nvcc, which it runs.
std::optional<Toolkit> identify_toolkit(const Machine& machine, const fs::path& location, NvccQueryCache& nvcc_queries);

SearchLocations get_toolkit_locations(const Machine& machine);

// In order of preference, with the inactive ones last. The first is the default, if it is active.
std::vector<Toolkit> find_toolkits(const Machine& machine, NvccQueryCache& nvcc_queries);

}  // namespace cudahost
