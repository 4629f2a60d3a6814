#include "base/quoting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace cudahost {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";

std::string join_quoted(Strings arguments, std::string (*quote)(std::string_view)) {
  std::ranges::transform(arguments, arguments.begin(), quote);
  return join_strings(arguments, " ");
}

// Reads one argument from the front of `line`.
std::string take_windows_argument(std::string_view& line) {
  std::string argument;
  bool quoted = false;
  while (!line.empty() && (quoted || !kBlanks.contains(line.front()))) {
    const size_t backslashes = std::min(line.find_first_not_of('\\'), line.size());
    line.remove_prefix(backslashes);
    if (!line.starts_with('"')) {
      argument.append(backslashes, '\\');
      if (backslashes > 0) continue;
      argument += line.front();
    } else {
      argument.append(backslashes / 2, '\\');
      if (backslashes % 2 == 1) {
        argument += '"';
      } else if (quoted && line.starts_with("\"\"")) {
        argument += '"';
        line.remove_prefix(1);
      } else {
        quoted = !quoted;
      }
    }
    line.remove_prefix(1);
  }
  return argument;
}

}  // namespace

std::string quote_for_windows(std::string_view argument) {
  if (!argument.empty() && argument.find_first_of(" \t\r\n\"") == std::string_view::npos) return std::string(argument);
  std::string result = "\"";
  size_t backslashes = 0;
  for (const char character : argument) {
    if (character == '"') result.append(backslashes + 1, '\\');
    backslashes = character == '\\' ? backslashes + 1 : 0;
    result += character;
  }
  return result.append(backslashes, '\\') + '"';
}

std::string join_windows_arguments(const Strings& arguments) { return join_quoted(arguments, quote_for_windows); }

Strings split_windows_arguments(std::string_view line) {
  Strings arguments;
  for (size_t first = line.find_first_not_of(kBlanks); first != std::string_view::npos;
       first = line.find_first_not_of(kBlanks)) {
    line.remove_prefix(first);
    arguments.push_back(take_windows_argument(line));
  }
  return arguments;
}

std::string quote_for_shell(std::string_view argument) {
  const bool plain = !argument.empty() && std::ranges::all_of(argument, [](char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 ||
           std::string_view("_-+=@/.,:").contains(character);
  });
  return plain ? std::string(argument) : "'" + replace_all(argument, "'", R"('\'')") + "'";
}

std::string join_shell_arguments(const Strings& arguments) { return join_quoted(arguments, quote_for_shell); }

std::string quote_for_cmake(std::string_view text) {
  return '"' + replace_all(replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\""), "$", "\\$") + '"';
}

std::string escape_for_msbuild(std::string_view text, std::string_view other_signs) {
  std::string result;
  for (const char character : text) {
    const bool syntax = std::string_view("%$@;'*?`").contains(character) || other_signs.contains(character) ||
                        static_cast<unsigned char>(character) < ' ';
    result += syntax ? fmt::format("%{:02X}", static_cast<int>(character)) : std::string(1, character);
  }
  return result;
}

std::string format_batch_assignment(std::string_view name, std::string_view value, std::string_view suffix) {
  std::string line = "@set \"" + std::string(name) + "=";
  // A quote in the value ends cmd's quoting, and the next one resumes it.
  bool quoted = true;
  for (const char character : value) {
    if (character == '"') quoted = !quoted;
    if (character == '%') line += '%';
    if (!quoted && std::string_view("&|<>^()").contains(character)) line += '^';
    line += character;
  }
  return line.append(suffix) + "\"\r\n";
}

}  // namespace cudahost
