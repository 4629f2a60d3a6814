#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "diagnoses/build_info.hpp"
#include "diagnoses/log/pattern_search.hpp"

namespace cudahost {

// Matches a property of the build on any line of a log: a version, a tool or the operating system.
struct MetadataPattern {
  enum class Kind : std::uint8_t { flag, number };  // `number` requires a digit after the first step
  Kind kind;
  Pattern pattern;
  void (*read)(std::string_view text_past_first_step, BuildInfo&);
};

std::span<const MetadataPattern> get_metadata_patterns();

}  // namespace cudahost
