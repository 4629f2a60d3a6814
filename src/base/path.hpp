#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <string_view>
#include <vector>

namespace cudahost {

// Narrow strings are UTF-8 on both systems, so path(text) and path.string() lose nothing.
namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

// Absolute, with native separators, and without dots or a trailing separator.
fs::path normalize_path(const fs::path& path);

// Both take normalized paths, and ignore letter case on Windows. A directory is inside itself.
bool is_same_path(const fs::path& left, const fs::path& right);
bool is_inside(const fs::path& path, const fs::path& directory);

}  // namespace cudahost

template <>
struct fmt::formatter<std::filesystem::path> : fmt::formatter<fmt::string_view> {
  auto format(const std::filesystem::path& path, fmt::format_context& context) const {
    // fmt::format_to would instantiate every formatter of fmt in each source file.
    return fmt::formatter<fmt::string_view>::format(path.string(), context);
  }
};
