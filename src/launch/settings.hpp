#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "opencl/sdk.hpp"
#include "shim/host_invocation.hpp"

namespace cudahost {

struct Setting {
  enum class Kind : std::uint8_t {
    value,
    first_directory,  // goes to the front of a list such as PATH
    nvcc_flags,       // takes the place of our earlier flags in NVCC_APPEND_FLAGS
  };
  Kind kind;
  std::string name;
  std::string value;
};

// What makes plain nvcc, CMake and Make use a pair.
struct LaunchSettings {
  std::vector<Setting> settings;
  std::vector<Shim> shims;  // to install before use

  [[nodiscard]] Environment apply_to(Environment environment) const;
};

// The halves of a toolchain that replace those of a Visual Studio project. A default does not.
struct MsbuildOverrides {
  bool host = true;
  bool toolkit = true;
};

// A toolchain with an empty toolkit sets only the host.
LaunchSettings plan_launch(Inventory& inventory, const HostInvocation& invocation, const ShimStore& store,
                           MsbuildOverrides overrides = {});

// CMake needs a C++ compiler, a linker and the SDK's tools, which a plain Windows shell lacks.
void add_developer_prompt(LaunchSettings& launch, Inventory& inventory);
// nvcc cannot find its own temporary files in a directory with a non-ASCII name, such as a user's profile.
void shorten_temporary_directory(LaunchSettings& launch, const Machine& machine);
// For plain compiler lines, and for CMake's FindOpenCL.
void add_opencl(LaunchSettings& launch, const Machine& machine, OpenClSdk sdk, const ShimStore& store);

// The first toolkit whose nvcc reads NVCC_APPEND_FLAGS.
inline Version get_first_version_with_flag_variables() { return {11, 5}; }

}  // namespace cudahost
