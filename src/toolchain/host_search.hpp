#pragma once

#include <string>
#include <vector>

#include "toolchain/host.hpp"
#include "toolchain/visual_studio.hpp"

namespace cudahost {

// A program whose name suggests a host compiler. Only probe_host can confirm that.
struct HostCandidate {
  HostKind kind;
  fs::path program;
  std::string discovery_source;
  bool is_active = true;
};

// The directories that hold compilers, in order of preference.
SearchLocations get_host_locations(const Machine& machine, const std::vector<VisualStudio>& vs_instances);

// Each compiler once, under its first name. MSVC comes from the Visual Studio instances instead.
std::vector<HostCandidate> find_host_candidates(const Machine& machine, const SearchLocations& locations);

}  // namespace cudahost
