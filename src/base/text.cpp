#include "base/text.hpp"

#include <algorithm>
#include <cctype>

namespace cudahost {
namespace {

char to_lower_character(char character) {
  return static_cast<char>(std::tolower(static_cast<unsigned char>(character)));
}

}  // namespace

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 128; });
}

std::string to_lower_ascii(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), to_lower_character);
  return result;
}

bool equals_ignoring_case(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, {}, to_lower_character, to_lower_character);
}

std::string_view trim_whitespace(std::string_view text) {
  constexpr std::string_view kWhitespace = " \t\r\n";
  const size_t first = text.find_first_not_of(kWhitespace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kWhitespace) - first + 1);
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (size_t position = text.find(from); position != std::string_view::npos && !from.empty();
       position = text.find(from)) {
    result.append(text.substr(0, position)).append(to);
    text.remove_prefix(position + from.size());
  }
  return result.append(text);
}

std::string_view extract_between(std::string_view text, std::string_view start, std::string_view end) {
  const size_t first = text.find(start);
  if (first == std::string_view::npos) return {};
  text.remove_prefix(first + start.size());
  const size_t last = text.find(end);
  return last == std::string_view::npos ? std::string_view() : text.substr(0, last);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> fields;
  for (size_t first = text.find_first_not_of(separators); first != std::string_view::npos;) {
    const size_t last = text.find_first_of(separators, first);
    fields.push_back(text.substr(first, last - first));
    first = text.find_first_not_of(separators, last);
  }
  return fields;
}

std::string join_strings(const Strings& parts, std::string_view separator) {
  std::string result;
  for (const std::string& part : parts) {
    if (&part != parts.data()) result += separator;
    result += part;
  }
  return result;
}

std::string make_slug(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(
      result,
      [](unsigned char character) { return std::isalnum(character) == 0 && character != '.' && character != '+'; },
      '-');
  return result;
}

}  // namespace cudahost
