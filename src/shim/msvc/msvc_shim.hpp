#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "shim/host_invocation.hpp"

// The shim that stands as cl.exe in a directory shaped like Visual Studio's.
namespace cudahost {

// The host's program for a platform; empty when it has none.
fs::path find_target_compiler(const Host& host, Target target);

// The directories of the libraries that Intel's objects ask for, which a project's own link lacks.
Paths find_host_runtime_directories(const Host& host, Target target);

enum class ShimLayout : std::uint8_t {
  current,      // cl.exe in the directory layout of Visual Studio 2017 and later
  legacy,       // cl.exe in the earlier layout, the only one that nvcc 9.1 and older accept
  unique_name,  // the current layout with another file name, in a directory that can be on PATH without hiding cl.exe
};

// Relative to the shim's directory.
fs::path get_shim_program(Target target, ShimLayout layout);

// One shim serves every toolkit, since an MSBuild project picks its own.
// A host other than MSVC follows the toolset of the environment that it runs in, unless `pinned`.
Shim plan_msvc_shim(const Machine& machine, const Host& host, const Msvc& msvc, bool pinned, const ShimStore& store);

// What that shim does for the host, with one toolkit or another.
std::vector<RepairDescription> get_repair_descriptions(const Host& host);

HostInvocation plan_msvc_invocation(Inventory& inventory, const Toolchain& toolchain, const ShimStore& store);
int run_msvc_shim(std::string_view settings, const Strings& arguments);

}  // namespace cudahost
