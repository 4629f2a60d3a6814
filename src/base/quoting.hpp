#pragma once

#include <string>
#include <string_view>

#include "base/text.hpp"

namespace cudahost {

// By the rules of Microsoft's C runtime, which cl.exe's response files follow too.
std::string quote_for_windows(std::string_view argument);
std::string join_windows_arguments(const Strings& arguments);
Strings split_windows_arguments(std::string_view line);

std::string quote_for_shell(std::string_view argument);
std::string join_shell_arguments(const Strings& arguments);
std::string quote_for_cmake(std::string_view text);

// Writes MSBuild's own signs, control characters and `other_signs` as %XX.
std::string escape_for_msbuild(std::string_view text, std::string_view other_signs = {});

// One line that a person can paste into this system's shell.
std::string format_command_line(const Strings& arguments);

// A batch file's line that sets `name`. `suffix` is batch syntax, such as ";%PATH%"; `value` stays text.
std::string format_batch_assignment(std::string_view name, std::string_view value, std::string_view suffix = {});

}  // namespace cudahost
