#include "base/path.hpp"
#include "base/quoting.hpp"

namespace cudahost {

bool is_same_path(const fs::path& left, const fs::path& right) { return left == right; }

std::string format_command_line(const Strings& arguments) { return join_shell_arguments(arguments); }

}  // namespace cudahost
