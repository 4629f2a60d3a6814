#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/text.hpp"

// The options of cl.exe, and what each becomes for a clang-based host.
namespace cudahost {

enum class ClOptionTreatment : std::uint8_t {
  keep,         // clang-cl implements it
  drop,         // it does not change what a valid program computes, and clang-cl has no counterpart
  translate,    // clang-cl implements it under another name
  linker,       // the linker implements it under another name
  unsupported,  // it changes the program or promises an output, and clang-cl would ignore it
};

struct ClOption {
  std::string_view name;  // without the leading dash or slash
  std::string value;
  ClOptionTreatment treatment = ClOptionTreatment::keep;
  Strings host_arguments;  // for clang-cl or, with the treatment `linker`, for the linker
  size_t argument_count = 1;
};

// Parses the option in arguments[0], whose value may be arguments[1]. Empty for a file name, and for an option that
// cl.exe does not document.
std::optional<ClOption> parse_cl_option(std::span<const std::string> arguments);

}  // namespace cudahost
