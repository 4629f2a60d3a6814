#include "project/toml_assignments.hpp"

#include <algorithm>

#include "base/error.hpp"

// toml++ 3.3 asserts that a table header starts with a key, before it reports input such as `[=` as a syntax error.
// With NDEBUG its assertions become optimizer assumptions, so that macro is hidden from it.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#define TOML_ENABLE_FORMATTERS 0
#define TOML_ENABLE_WINDOWS_COMPAT 0
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

namespace cudahost {
namespace {

// toml++ counts lines and columns from 1. In ASCII text a column is a byte.
size_t get_toml_offset(std::string_view text, const toml::source_position& position) {
  size_t line_offset = 0;
  for (size_t line = 1; line < position.line; ++line) line_offset = text.find('\n', line_offset) + 1;
  return std::min(line_offset + position.column - 1, text.size());
}

void collect_scalars(const toml::node& node, std::string_view text, TomlAssignment& assignment) {
  if (node.is_table()) {
    assignment.has_table = true;
  } else if (const toml::array* elements = node.as_array()) {
    for (const toml::node& element : *elements) collect_scalars(element, text, assignment);
  } else if (const auto* string = node.as_string()) {
    assignment.values.push_back(string->get());
  } else if (const auto* integer = node.as_integer()) {
    assignment.values.push_back(std::to_string(integer->get()));
  } else {
    const size_t offset = get_toml_offset(text, node.source().begin);
    assignment.values.emplace_back(text.substr(offset, get_toml_offset(text, node.source().end) - offset));
  }
}

// toml++ recurses once for each part of a dotted key, with no limit of its own.
void reject_deep_keys(const fs::path& file, std::string_view text) {
  constexpr int kMaxDotCount = 256;
  for (const std::string_view line : split_lines(text)) {
    if (!trim_whitespace(line).starts_with('#') && std::ranges::count(line, '.') > kMaxDotCount)
      throw_input_error("{} has a line with over {} dots: check that it is the right file", file, kMaxDotCount);
  }
}

toml::table parse_toml(const fs::path& file, std::string_view text) {
  reject_deep_keys(file, text);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw_input_error(R"({} is not valid TOML at line {} ({}): write each setting like host = "g++-14")", file,
                      error.source().begin.line, error.description());
  }
}

}  // namespace

std::vector<TomlAssignment> parse_toml_assignments(const fs::path& file, std::string_view text) {
  std::string ascii(text);
  std::ranges::replace_if(ascii, [](unsigned char byte) { return byte > 0x7F; }, '?');
  const toml::table document = parse_toml(file, ascii);
  std::vector<TomlAssignment> assignments;
  for (const auto& [key, node] : document) {
    TomlAssignment& assignment = assignments.emplace_back(TomlAssignment{std::string(key.str())});
    collect_scalars(node, ascii, assignment);
    assignment.offset = get_toml_offset(ascii, key.source().begin);
    assignment.length = get_toml_offset(ascii, node.source().end) - assignment.offset;
  }
  return assignments;
}

}  // namespace cudahost
