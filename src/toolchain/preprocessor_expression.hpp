#pragma once

#include <set>

#include "toolchain/preprocessor.hpp"

namespace cudahost {

// The macros at one line of a header.
struct MacroScope {
  Macros values;
  std::set<std::string, std::less<>> non_integers;      // defined as anything but an integer literal
  std::set<std::string, std::less<>> possibly_defined;  // defined or undefined under an unevaluated condition
};

std::expected<long long, std::string> evaluate_expression(std::string_view expression, const MacroScope& scope);

// Removes the leading whitespace and identifier or number from `text`, and returns the latter.
std::string_view take_identifier(std::string_view& text);

}  // namespace cudahost
