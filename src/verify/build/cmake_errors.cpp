#include "verify/build/cmake_errors.hpp"

#include <algorithm>
#include <optional>

#include "base/text.hpp"

namespace cudahost {
namespace {

constexpr std::string_view kCMakeErrorPrefix = "CMake Error";

// A message ends at the next error or status line.
std::vector<std::string_view> split_cmake_errors(std::string_view output) {
  std::vector<std::string_view> messages;
  for (size_t start = output.find(kCMakeErrorPrefix); start != std::string_view::npos;) {
    const size_t next = output.find(kCMakeErrorPrefix, start + 1);
    const size_t end = std::min(next, output.find("\n--", start));
    messages.push_back(output.substr(start, end - start));
    start = next;
  }
  return messages;
}

// One message lists every NOTFOUND variable, each with indented lines for the directories that use it.
void add_not_found_errors(std::string_view message, std::vector<CMakeDirectoryError>& errors) {
  constexpr std::string_view kDirectoryPrefix = " in directory ";
  std::string_view variable;
  for (const std::string_view line : split_lines(message)) {
    if (!line.starts_with(' ')) {
      variable = line;
    } else if (const size_t offset = line.find(kDirectoryPrefix); offset != std::string_view::npos) {
      errors.push_back({normalize_path(line.substr(offset + kDirectoryPrefix.size())),
                        fmt::format("CMake Error: {} was not found", variable)});
    }
  }
}

// The first CMakeLists.txt in a message is the innermost, also in the call stack below a module's error.
std::optional<std::string_view> find_list_file_directory(std::string_view message) {
  const size_t name_offset = message.find("CMakeLists.txt");
  if (name_offset == std::string_view::npos) return std::nullopt;
  std::string_view directory = message.substr(0, name_offset);
  directory = trim_whitespace(directory.substr(directory.rfind('\n') + 1));
  if (directory.starts_with(kCMakeErrorPrefix)) {
    // " at " or " in " follows the prefix.
    directory.remove_prefix(std::min(directory.size(), kCMakeErrorPrefix.size() + 4));
  }
  return directory;
}

}  // namespace

std::vector<CMakeDirectoryError> find_subdirectory_errors(std::string_view output, const fs::path& source_directory) {
  std::vector<CMakeDirectoryError> errors;
  for (const std::string_view message : split_cmake_errors(output)) {
    if (message.contains("set to NOTFOUND")) add_not_found_errors(message, errors);
    if (const auto directory = find_list_file_directory(message)) {
      errors.push_back({normalize_path(source_directory / *directory), std::string(message)});
    }
  }
  std::erase_if(errors, [&](const CMakeDirectoryError& error) {
    return is_same_path(error.directory, source_directory) || !is_inside(error.directory, source_directory);
  });
  return errors;
}

}  // namespace cudahost
