#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "toolchain/host.hpp"
#include "toolchain/toolkit.hpp"

namespace cudahost {

// Why stock nvcc cannot build with a Linux host, according to the installed headers.
enum class Incompatibility : std::uint8_t {
  compiler_version,
  sinpi_in_glibc,
  rsqrt_in_glibc,
  library_version,  // clang and Intel's compilers use a GCC's libstdc++
};

// Each with its description.
using Incompatibilities = std::map<Incompatibility, std::string>;

// Runs no program.
Incompatibilities find_incompatibilities(const Toolkit& toolkit, const Host& host);

}  // namespace cudahost
