#include "launch/stale_directory_watch.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <utility>

#include "base/error.hpp"
#include "platform/files.hpp"
#include "project/cmake_cache.hpp"
#include "toolchain/nvcc_variables.hpp"

namespace cudahost {
namespace {

constexpr std::array kBuildFiles{"CMakeFiles/rules.ninja", "CMakeFiles/Makefile2"};
// A build does not read this, but a program that copies or searches the directory does.
constexpr const char* kUnrelatedFile = "cmake_install.cmake";

// Breadth first, so that the limit omits the deepest.
Paths find_nearby_cmake_directories() {
  constexpr size_t kMaxEntryCount = 10000;
  Paths found;
  size_t entry_count = 0;
  for (std::deque<fs::path> pending{"."}; !pending.empty() && entry_count < kMaxEntryCount; pending.pop_front()) {
    std::error_code error;
    for (fs::directory_iterator entry(pending.front(), error), end; !error && entry != end; entry.increment(error)) {
      if (++entry_count >= kMaxEntryCount) break;
      const std::string name = entry->path().filename().string();
      if (name == "CMakeCache.txt") found.push_back(pending.front());
      std::error_code ignored;
      if (name.starts_with('.') || name == "CMakeFiles" || !entry->is_directory(ignored)) continue;
      if (!entry->is_symlink(ignored)) {
        pending.push_back(entry->path());
      } else if (is_cmake_build_directory(entry->path())) {
        found.push_back(entry->path());
      }
    }
  }
  return found;
}

void add_named_cmake_directories(std::string_view text, Paths& directories) {
  for (std::string_view word : split(text, " \t\r\n\"';&|()=,")) {
    if (word.starts_with("-B") || word.starts_with("-C")) word.remove_prefix(2);
    // On Windows, looking up a network path may take long.
    const bool is_local_path = word.find_first_of("/\\") != std::string_view::npos && word.find_first_not_of("/\\") < 2;
    if (is_local_path && is_cmake_build_directory(word)) directories.emplace_back(word);
  }
}

// Those that the command's arguments or variables name, or the text of a script among the arguments.
Paths find_named_cmake_directories(const Command& command) {
  constexpr size_t kMaxScriptSize = 65536;
  Strings arguments = command.arguments;
  arguments.push_back(command.program.string());
  const size_t argument_count = arguments.size();
  for (const auto& [name, value] : command.environment.variables()) {
    if (!value.contains(kListSeparator)) arguments.push_back(value);
  }
  Paths directories;
  for (size_t index = 0; index < arguments.size(); ++index) {
    const std::string& argument = arguments[index];
    try {
      add_named_cmake_directories(argument, directories);
      if (index >= argument_count) continue;
      if (is_cmake_build_directory(argument)) directories.emplace_back(argument);
      const std::string script = is_file(argument) ? read_file(argument, kMaxScriptSize) : "";
      if (!script.contains('\0')) add_named_cmake_directories(script, directories);
    } catch (const std::exception&) {
      continue;  // an unreadable file, or text that is no valid path
    }
  }
  return directories;
}

// Changes when the directory is configured, and when Ninja runs a command in it.
std::string read_use_stamp(const fs::path& directory) {
  return get_file_stamp(directory / "CMakeFiles" / "cmake.check_cache") + get_file_stamp(directory / ".ninja_log");
}

std::optional<Error> find_stale_directory_error(const fs::path& directory, const ExpectedCompilers& expected,
                                                const Environment& environment) {
  try {
    check_cmake_directory(directory, expected, environment);
  } catch (const Error& error) {
    // CMake deletes the directories of its test compiles at once.
    if (is_cmake_build_directory(directory)) return error;
  }
  return std::nullopt;
}

}  // namespace

StaleDirectoryWatch::StaleDirectoryWatch(ExpectedCompilers expected, const Command& command)
    : expected_(std::move(expected)), environment_(command.environment) {
  std::set<fs::path> directories;
  for (const Paths& found : {find_nearby_cmake_directories(), find_named_cmake_directories(command)}) {
    for (const fs::path& directory : found) directories.insert(resolve_path(directory));
  }
  for (const fs::path& directory : directories) {
    if (find_stale_directory_error(directory, expected_, environment_)) {
      stamps_[directory] = read_use_stamp(directory);
      for (const char* name : kBuildFiles) watcher_.watch_file(directory / name);
      watcher_.watch_file(directory / kUnrelatedFile);
    }
  }
}

bool StaleDirectoryWatch::has_same_toolchain(const Environment& environment) const {
  return std::ranges::all_of(std::array{kInjectedFlagsVariable, "CUDACXX"},
                             [&](const char* name) { return environment.get(name) == environment_.get(name); });
}

void StaleDirectoryWatch::poll() {
  std::set<fs::path> opened_files = watcher_.take_opened_files();
  const bool is_first_poll = !std::exchange(has_polled_, true);
  for (const RunningBuild& build :
       monitor_.take_new_builds(!opened_files.empty() || (is_first_poll && !stamps_.empty()))) {
    if (!build.is_descendant || !has_same_toolchain(build.environment)) {
      stamps_.erase(build.directory);
    } else if (!error_) {
      error_ = find_stale_directory_error(build.directory, expected_, environment_);
    }
  }
  opened_files_.merge(opened_files);
}

void StaleDirectoryWatch::require_unused() {
  poll();
  if (error_) throw Error(*error_);
  for (const auto& [directory, stamp] : stamps_) {
    const auto was_opened = [&](const char* name) { return opened_files_.contains(directory / name); };
    const bool was_built = std::ranges::any_of(kBuildFiles, was_opened) && !was_opened(kUnrelatedFile);
    if ((was_built || read_use_stamp(directory) != stamp) && is_cmake_build_directory(directory))
      check_cmake_directory(directory, expected_, environment_);
  }
}

}  // namespace cudahost
