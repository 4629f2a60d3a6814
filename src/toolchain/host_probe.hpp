#pragma once

#include <expected>
#include <optional>
#include <string>
#include <string_view>

#include "toolchain/host.hpp"
#include "toolchain/probe_cache.hpp"

namespace cudahost {

// Identifies `program` by its predefined macros. The error is why it cannot compile C++; it is empty for a program that
// runs and is no host compiler.
std::expected<Host, std::string> probe_host(const Machine& machine, const fs::path& program, ProbeCache& cache);

// From the `#define NAME VALUE` lines of `-dM -E`.
std::optional<Host> parse_host_macros(std::string_view definitions);

}  // namespace cudahost
