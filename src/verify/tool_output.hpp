#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/path.hpp"

// Reading what compilers and samples print.
namespace cudahost {

// The line of a tool's output that reports the first error, else its last line.
std::string find_first_error(std::string_view output);

struct ErrorLocation {
  fs::path file;
  int line = 0;
};
// From "file(12): error" or "file:12:3: error".
std::optional<ErrorLocation> parse_error_location(std::string_view error);

// Valid UTF-8 with no control character but tabs and line feeds, and no CI workflow command.
std::string sanitize_text(std::string_view bytes);
// The same on one line of bounded length.
std::string sanitize_line(std::string_view bytes);

// Keeps the start and the end of UTF-8 `text`.
std::string truncate_middle(std::string_view text, size_t max_bytes);

}  // namespace cudahost
