#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shim/shim.hpp"
#include "toolchain/inventory.hpp"

namespace cudahost {

// A repair, as reports name it.
struct RepairDescription {
  std::string name;
  std::string reason;
};

// How nvcc invokes the host compiler of a toolchain.
struct HostInvocation {
  Toolchain toolchain;  // its support status is final: a probe may have found what the headers do not show
  std::vector<RepairDescription> repairs;
  fs::path ccbin;            // the value for -ccbin: the shim, or the compiler itself
  std::optional<Shim> shim;  // to install before use
  fs::path launcher;         // a script in the shim's directory that runs in place of nvcc; empty if none is needed
  Strings nvcc_options;      // what every nvcc command line needs besides -ccbin

  // The nvcc that builds must run.
  [[nodiscard]] const fs::path& get_nvcc() const { return launcher.empty() ? toolchain.toolkit.nvcc : launcher; }
};

// The nvcc options that give its front end the dialect of `host`. No option contains a space.
Strings get_nvcc_options(const Host& host);

// Writes nothing outside the temporary directory. Throws BrokenToolchainError if the toolchain is broken.
HostInvocation plan_invocation(Inventory& inventory, const Toolchain& toolchain, const ShimStore& store);

// The machine's environment, with on Windows the developer prompt for the project's own C++ if it has none.
Environment make_build_environment(Inventory& inventory);

}  // namespace cudahost
