#include "project/directives.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "toolchain/preprocessor_expression.hpp"

namespace cudahost {
namespace {

size_t measure_through(std::string_view text, std::string_view terminator, size_t offset) {
  const size_t end = text.find(terminator, offset);
  return end == std::string_view::npos ? text.size() : end + terminator.size();
}

// A quote that its line does not close, such as a digit separator, ends at the line's end.
size_t measure_quoted_text(std::string_view text) {
  size_t end = 1;
  while (end < text.size() && text[end] != text.front() && text[end] != '\n') end += text[end] == '\\' ? 2U : 1U;
  return end < text.size() && text[end] != '\n' ? end + 1 : std::min(end, text.size());
}

// Removes the next comment, literal, line continuation or run of other characters from `text`, and appends what remains
// of it.
void consume_element(std::string_view& text, std::string& line) {
  constexpr size_t kMaxDelimiterLength = 16;
  constexpr const char* kSpecialCharacters = "\n/\\R\"'";
  size_t length = 1;
  if (text.starts_with("//")) {
    length = std::min(text.find('\n'), text.size());
  } else if (text.starts_with("/*")) {
    length = measure_through(text, "*/", 2);
    line += ' ';
  } else if (text.starts_with("\\\n") || text.starts_with("\\\r\n")) {
    length = text.find('\n') + 1;
  } else if (text.starts_with("R\"") && text.substr(2, kMaxDelimiterLength + 1).contains('(')) {
    length = measure_through(text, ')' + std::string(text.substr(2, text.find('(') - 2)) + '"', 2);
    line += "\"\"";
  } else {
    const bool is_separator = text.front() == '\'' && !line.empty() && line.back() >= '0' && line.back() <= '9';
    if (text.front() == '"' || (text.front() == '\'' && !is_separator)) length = measure_quoted_text(text);
    if (!std::string_view(kSpecialCharacters).contains(text.front()))
      length = std::min(text.find_first_of(kSpecialCharacters), text.size());
    line += text.substr(0, length);
  }
  text.remove_prefix(length);
}

}  // namespace

std::vector<Directive> read_directives(std::string_view source) {
  std::vector<Directive> directives;
  std::string line;
  for (size_t line_number = 1; !source.empty();) {
    const std::string_view start = source;
    line.clear();
    while (!source.empty() && source.front() != '\n') consume_element(source, line);
    source.remove_prefix(source.empty() ? 0 : 1);
    if (std::string_view text = trim_whitespace(line); text.starts_with('#')) {
      text.remove_prefix(1);
      const std::string_view name = take_identifier(text);
      directives.push_back({std::string(name), std::string(trim_whitespace(text)), line_number});
    }
    line_number += static_cast<size_t>(std::ranges::count(start.substr(0, start.size() - source.size()), '\n'));
  }
  return directives;
}

}  // namespace cudahost
