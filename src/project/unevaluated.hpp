#pragma once

#include <compare>
#include <string>
#include <string_view>

#include "base/path.hpp"

namespace cudahost {

// Replaces the part of a value that only MSBuild could compute.
inline constexpr const char* kUnknownValue = "<?>";

inline bool has_unknown_value(std::string_view text) { return text.contains(kUnknownValue); }

// A location in a project file or a source that could not be followed.
struct UnevaluatedConstruct {
  fs::path file;
  size_t line = 0;
  std::string description;  // such as "the condition of Import"; it quotes no value from the file

  auto operator<=>(const UnevaluatedConstruct& other) const = default;
};

}  // namespace cudahost
