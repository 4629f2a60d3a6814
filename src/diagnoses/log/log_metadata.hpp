#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "diagnoses/log/metadata_patterns.hpp"

namespace cudahost {

// The latest match of each metadata pattern. One may match on every line, so a match is only copied, and is parsed
// when a signature needs it.
class LogMetadata {
 public:
  // `text` is the log from the end of the match's first step.
  void record_match(size_t pattern_index, std::uint64_t log_offset, std::string_view text);

  // A later match overrides an earlier one.
  [[nodiscard]] BuildInfo make_build_info() const;
  void fill_unknown_fields(BuildInfo& build_info) const;

 private:
  struct LatestMatch {
    std::uint64_t log_offset = 0;  // 0 until the pattern matches
    std::array<char, 64> text{};
    size_t length = 0;
  };

  std::span<const MetadataPattern> patterns_ = get_metadata_patterns();
  std::vector<LatestMatch> matches_ = std::vector<LatestMatch>(patterns_.size());
};

}  // namespace cudahost
