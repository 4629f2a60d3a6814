#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/path.hpp"

namespace cudahost {

struct CMakeDirectoryError {
  fs::path directory;
  std::string message;
};

// The errors in the `output` of a failed configuration that belong to a subdirectory of `source_directory`.
std::vector<CMakeDirectoryError> find_subdirectory_errors(std::string_view output, const fs::path& source_directory);

}  // namespace cudahost
