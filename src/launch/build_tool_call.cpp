#include "launch/build_tool_call.hpp"

#include <algorithm>

#include "base/option_values.hpp"
#include "launch/cmake_presets.hpp"
#include "platform/files.hpp"
#include "project/cmake_cache.hpp"

namespace cudahost {
namespace {

std::string get_tool_name(const fs::path& program) { return to_lower_ascii(program.stem().string()); }

bool has_any_option(const Strings& arguments, std::initializer_list<std::string_view> options) {
  return std::ranges::find_first_of(arguments, options) != arguments.end();
}

bool only_prints_information(const Strings& arguments) {
  return std::ranges::any_of(arguments, [](const std::string& argument) {
    return argument == "-h" || argument == "-version" || argument.starts_with("--version") ||
           argument.starts_with("--help") || argument.starts_with("--list-presets");
  });
}

std::string get_last_value(const Strings& arguments, std::initializer_list<std::string_view> spellings) {
  const Strings values = find_option_values(arguments, spellings);
  return values.empty() ? "" : values.back();
}

// The arguments of CMake that are neither options nor their values.
Strings get_cmake_operands(const Strings& arguments) {
  const Strings options_with_value{
      "-S", "-B", "-C", "-D", "-U", "-G", "-T", "-A", "--preset", "--toolchain", "--install-prefix"};
  Strings operands;
  for (size_t index = 0; index < arguments.size(); ++index) {
    if (!arguments[index].starts_with('-')) operands.push_back(arguments[index]);
    if (std::ranges::contains(options_with_value, arguments[index])) ++index;
  }
  return operands;
}

// `source_directory` may be empty for the working directory.
fs::path find_named_preset_directory(const Command& command, const Strings& arguments, PresetKind kind,
                                     const fs::path& source_directory) {
  std::string name = get_last_value(arguments, {"--preset"});
  if (name.empty() && kind == PresetKind::workflow) name = get_last_value(arguments, {"--workflow"});
  if (name.empty()) return ".";
  const fs::path cmake = kind == PresetKind::test
                             ? command.program.parent_path() / ("cmake" + command.program.extension().string())
                             : command.program;
  if (!is_program(cmake)) return {};
  return find_preset_directory(
      {kind, name, source_directory.empty() ? "." : source_directory, get_last_value(arguments, {"--presets-file"})},
      cmake, command.environment);
}

fs::path find_configured_directory(const Command& command, const Strings& arguments) {
  if (std::string directory = get_last_value(arguments, {"-B"}); !directory.empty()) return directory;
  fs::path source_directory = get_last_value(arguments, {"-S"});
  const bool has_source_option = !source_directory.empty();
  for (fs::path operand : get_cmake_operands(arguments)) {
    if (operand.filename() == "CMakeCache.txt") return normalize_path(operand).parent_path();
    if (is_cmake_build_directory(operand)) return operand;
    if (!has_source_option) source_directory = operand;
  }
  return find_named_preset_directory(command, arguments, PresetKind::configure, source_directory);
}

// Empty with --fresh, which discards the cache.
fs::path find_cmake_directory(const Command& command, const Strings& arguments) {
  if (has_any_option(arguments, {"--fresh"})) return {};
  if (has_any_option(arguments, {"--workflow"}))
    return find_named_preset_directory(command, arguments, PresetKind::workflow, {});
  if (!has_any_option(arguments, {"--build", "--install"})) return find_configured_directory(command, arguments);
  std::string directory = get_last_value(arguments, {"--build", "--install"});
  if (!directory.empty() && !directory.starts_with('-')) return directory;
  return find_named_preset_directory(command, arguments, PresetKind::build, {});
}

fs::path find_ctest_directory(const Command& command, const Strings& arguments) {
  const auto option = std::ranges::find(arguments, "--build-and-test");
  if (arguments.end() - option > 2) return option[2];
  std::string directory = get_last_value(arguments, {"--test-dir", "--build-dir"});
  if (!directory.empty()) return directory;
  return find_named_preset_directory(command, arguments, PresetKind::test, get_last_value(arguments, {"--source-dir"}));
}

// Make applies each -C in turn, and Ninja only the last. Both accept it after other short options, as in -sC.
fs::path find_make_directory(Strings arguments, bool is_ninja) {
  for (std::string& argument : arguments) {
    const size_t offset = argument.find_first_not_of(is_ninja ? "nv" : "BbdeikLmnpqRrSstw", 1);
    if (argument.starts_with('-') && offset != std::string::npos &&
        (argument[offset] == 'C' || argument[offset] == 'f'))
      argument.erase(1, offset - 1);
  }
  if (is_ninja) return fs::path(".") / get_last_value(arguments, {"-C"});
  fs::path directory = ".";
  for (const std::string& value : find_option_values(arguments, {"--directory", "-C"})) directory /= value;
  return directory / fs::path(get_last_value(arguments, {"--file", "--makefile", "-f"})).parent_path();
}

// Make and CTest also run in the subdirectories of a build directory, each of which has a CMakeFiles.
fs::path find_enclosing_cmake_directory(const fs::path& start) {
  if (!directory_exists(start / "CMakeFiles")) return {};
  std::error_code ignored;
  for (fs::path directory = fs::canonical(start, ignored); directory.has_relative_path();
       directory = directory.parent_path()) {
    if (is_cmake_build_directory(directory)) return directory;
  }
  return {};
}

}  // namespace

bool is_build_tool(const fs::path& program) { return std::ranges::contains(kBuildToolNames, get_tool_name(program)); }

BuildToolCall parse_build_tool_call(const Command& command) {
  const std::string tool = get_tool_name(command.program);
  // What follows -- is for the native build tool, or names targets.
  const Strings arguments(command.arguments.begin(), std::ranges::find(command.arguments, "--"));
  if (!is_build_tool(command.program) || only_prints_information(arguments)) return {};
  if (tool == "cmake") {
    if (arguments.empty() || has_any_option(arguments, {"-E", "-P", "-N", "--system-information", "--find-package"}))
      return {};
    const fs::path directory = find_cmake_directory(command, arguments);
    return {!directory.empty() && is_cmake_build_directory(directory) ? directory : "", true};
  }
  const fs::path start = tool == "ctest" ? find_ctest_directory(command, arguments)
                                         : find_make_directory(arguments, tool.starts_with("ninja"));
  const fs::path directory = start.empty() ? "" : find_enclosing_cmake_directory(start);
  return {directory, !directory.empty() || tool == "ctest"};
}

fs::path find_directory_of_running_tool(const Command& command, bool resolves_presets) {
  const bool is_cmake = get_tool_name(command.program) == "cmake";
  if (only_prints_information(command.arguments)) return {};
  const bool has_preset =
      has_any_option(command.arguments, {"--workflow"}) || !get_last_value(command.arguments, {"--preset"}).empty();
  fs::path directory;
  std::error_code error;
  const fs::path own_directory = fs::current_path(error);
  fs::current_path(command.directory, error);
  if (error) return {};
  try {
    if (resolves_presets || !has_preset) directory = parse_build_tool_call(command).cached_directory;
    if (directory.empty() && !is_cmake) directory = find_enclosing_cmake_directory(".");
    if (!directory.empty()) directory = resolve_path(directory);
  } catch (const std::exception&) {
    directory.clear();  // the tool itself reports a bad preset or path
  }
  fs::current_path(own_directory, error);
  return directory;
}

}  // namespace cudahost
