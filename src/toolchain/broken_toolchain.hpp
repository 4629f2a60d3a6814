#pragma once

#include <string>

#include "base/error.hpp"
#include "toolchain/inventory.hpp"

namespace cudahost {

class BrokenToolchainError : public Error {
 public:
  BrokenToolchainError(const Toolchain& toolchain, std::string reason)
      : Error(ExitCode::bad_input, fmt::format("{} is broken, because {}", toolchain.name(), reason)),
        reason_(std::move(reason)) {}
  [[nodiscard]] const std::string& reason() const { return reason_; }

 private:
  std::string reason_;
};

// Throws BrokenToolchainError, which names the cause and the nearest toolchain that works.
[[noreturn]] void throw_broken_toolchain(Inventory& inventory, const Toolchain& toolchain);

}  // namespace cudahost
