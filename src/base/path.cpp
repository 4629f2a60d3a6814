#include "base/path.hpp"

#include <algorithm>

namespace cudahost {

fs::path normalize_path(const fs::path& path) {
  const fs::path result = fs::absolute(path).lexically_normal();
  return result.has_filename() ? result : result.parent_path();
}

bool is_inside(const fs::path& path, const fs::path& directory) {
  return std::ranges::mismatch(directory, path, is_same_path).in1 == directory.end();
}

}  // namespace cudahost
