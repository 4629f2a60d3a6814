#include "base/path.hpp"
#include "base/quoting.hpp"

namespace cudahost {

bool is_same_path(const fs::path& left, const fs::path& right) {
  return equals_ignoring_case(left.string(), right.string());
}

std::string format_command_line(const Strings& arguments) { return join_windows_arguments(arguments); }

}  // namespace cudahost
