#pragma once

#include <string>

#include "toolchain/inventory.hpp"

namespace cudahost {

struct DefaultHost {
  Toolchain toolchain;  // always supported
  std::string reason;
};

// The host for `toolkit` when no source names one: plain nvcc's if the toolkit supports it, else the newest supported
// g++ or MSVC. Throws if there is none.
DefaultHost find_default_host(Inventory& inventory, const Toolkit& toolkit);

// nvcc's native compiler: MSVC or g++.
HostKind get_native_host_kind(const Machine& machine);

std::vector<Host> find_hosts_newest_first(Inventory& inventory, HostKind kind);

}  // namespace cudahost
