#pragma once

#include <string_view>

// Decorations are what terminals and loggers add to a tool's output. One inside a message would prevent a match.
namespace cudahost {

inline constexpr size_t kMaxDecorationLength = 256;

// The length of the escape sequence that `text` starts with.
size_t measure_escape_sequence(std::string_view text);

inline bool is_digit(char character) { return character >= '0' && character <= '9'; }
inline bool may_start_line_prefix(char character) {
  return is_digit(character) || character == '[' || character == '#';
}

// The length of a timestamp, MSBuild's `12>`, Docker's `#8 1.23` or an IDE's `[build]` with its trailing space, or 0.
size_t measure_line_prefix(std::string_view line);

}  // namespace cudahost
