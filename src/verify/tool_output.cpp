#include "verify/tool_output.hpp"

#include <algorithm>
#include <array>
#include <boost/nowide/utf/utf.hpp>

#include "base/text.hpp"
#include "base/version.hpp"

namespace cudahost {
namespace {

bool is_error_line(std::string_view line) {
  constexpr std::array<std::string_view, 13> kErrorMarkers{
      "error:",      ": error ",       "fatal error",         "fatal   :", "error   :",
      "CMake Error", "cannot find -l", "undefined reference", "not found", "multiple definition",
      "*** No rule", "error #",        "Segmentation fault"};
  // CMake's status messages start with two dashes.
  if (line.starts_with("-- ")) return false;
  const std::string_view before_warning = line.substr(0, to_lower_ascii(line).find("warning"));
  return std::ranges::any_of(kErrorMarkers, [&](std::string_view marker) { return before_warning.contains(marker); });
}

// CMake prints the location on one line and the message below it, indented.
std::string join_cmake_message(const std::vector<std::string_view>& lines, size_t index) {
  std::string error(trim_whitespace(lines[index]));
  if (!error.starts_with("CMake Error")) return error;
  for (size_t next = index + 1; next < std::min(lines.size(), index + 4) && lines[next].starts_with(' '); ++next) {
    error.append(" ").append(trim_whitespace(lines[next]));
  }
  return error;
}

bool is_printable_character(char32_t character) {
  return character == '\n' || character == '\t' || (character >= ' ' && (character < 0x7F || character > 0x9F));
}

bool is_utf8_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80; }

}  // namespace

std::string find_first_error(std::string_view output) {
  const std::string text = sanitize_text(output);
  const auto lines = split_lines(text);
  // Compilers indent the source that they quote, but MSBuild indents their errors too.
  for (const bool indented : {false, true}) {
    for (size_t index = 0; index < lines.size(); ++index) {
      if (lines[index].starts_with(' ') == indented && is_error_line(lines[index]))
        return join_cmake_message(lines, index);
    }
  }
  return lines.empty() ? "" : std::string(trim_whitespace(lines.back()));
}

std::optional<ErrorLocation> parse_error_location(std::string_view error) {
  for (size_t position = error.find_first_of("(:"); position != std::string_view::npos;
       position = error.find_first_of("(:", position + 1)) {
    const size_t end = error.find_first_not_of("0123456789", position + 1);
    const bool has_number = end > position + 1 && end != std::string_view::npos;
    if (position > 0 && has_number && std::string_view("),:").contains(error[end])) {
      return ErrorLocation{error.substr(0, position), Version::find_in(error.substr(position, end - position))[0]};
    }
  }
  return std::nullopt;
}

std::string sanitize_text(std::string_view bytes) {
  using Utf8 = boost::nowide::utf::utf_traits<char>;
  std::string text;
  text.reserve(bytes.size());
  for (auto position = bytes.begin(); position != bytes.end();) {
    const auto start = position;
    const auto character = Utf8::decode(position, bytes.end());
    if (character > 0x10FFFF || character == 0xFFFE || character == 0xFFFF) {
      text += "\xEF\xBF\xBD";
      if (character > 0x10FFFF) position = start + 1;
    } else if (character == 0x1B && position != bytes.end() && *position == '[') {  // an ANSI escape sequence
      position = std::find_if(position + 1, bytes.end(), [](char next) { return next < '0' || next > '?'; });
      if (position != bytes.end() && *position >= '@') ++position;
    } else if (character == '\r') {
      if (position == bytes.end() || *position != '\n') text += '\n';
    } else if (character == '[' && (text.ends_with("##") || text.ends_with("##vso"))) {
      text += " [";
    } else if (is_printable_character(character)) {
      text.append(start, position);
    }
  }
  return text;
}

std::string sanitize_line(std::string_view bytes) {
  return replace_all(truncate_middle(sanitize_text(bytes), 600), "\n", " ");
}

std::string truncate_middle(std::string_view text, size_t max_bytes) {
  if (text.size() <= max_bytes) return std::string(text);
  size_t head = max_bytes / 2;
  size_t tail = text.size() - head;
  while (head > 0 && is_utf8_continuation(text[head])) --head;
  while (tail < text.size() && is_utf8_continuation(text[tail])) ++tail;
  return fmt::format("{}\n[{} bytes left out]\n{}", text.substr(0, head), tail - head, text.substr(tail));
}

}  // namespace cudahost
