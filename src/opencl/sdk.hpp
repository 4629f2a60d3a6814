#pragma once

#include <map>
#include <string>
#include <vector>

#include "toolchain/inventory.hpp"

namespace cudahost {

// What a program needs to compile and link against OpenCL. A part that is missing is empty.
struct OpenClSdk {
  fs::path include;      // contains CL/cl.h
  fs::path library;      // for 64-bit programs
  fs::path x86_library;  // for Win32
  std::string discovery_source;
  bool is_active = true;  // from its SearchLocation

  [[nodiscard]] bool is_usable() const { return !include.empty() && !library.empty(); }
};

OpenClSdk read_opencl_sdk(const Machine& machine, const fs::path& root);

// Every source that has any part: `preferred` first, then the toolkits, the vendors' SDKs and the system's packages.
std::vector<OpenClSdk> find_opencl_sdks(Inventory& inventory, const fs::path& preferred = {});

// The first usable source that is active or `preferred`, with its missing parts taken from the others.
// They all link to one loader.
OpenClSdk select_opencl_sdk(Inventory& inventory, const fs::path& preferred = {});

// A copy of the headers and libraries: its files, by paths relative to its directory, and what that directory then is.
std::map<fs::path, std::string> read_sdk_files(const OpenClSdk& sdk, const Machine& machine);
OpenClSdk get_copied_sdk(const fs::path& directory, const OpenClSdk& sdk, const Machine& machine);

// Names the missing part of `sdk` and how to install it; empty if `sdk` is usable.
std::string describe_missing_part(const OpenClSdk& sdk, const Machine& machine);

}  // namespace cudahost
