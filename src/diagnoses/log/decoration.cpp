#include "diagnoses/log/decoration.hpp"

#include <algorithm>

namespace cudahost {
namespace {

template <typename Predicate>
size_t skip_while(std::string_view text, size_t offset, Predicate predicate) {
  while (offset < text.size() && predicate(text[offset])) ++offset;
  return offset;
}

bool is_timestamp_character(char character) {
  return (character >= '+' && character <= ':') || character == 'T' || character == 'Z';  // + , - . / digits :
}

bool has_character_at(std::string_view text, size_t offset, char character) {
  return offset < text.size() && text[offset] == character;
}

size_t measure_bracketed_prefix(std::string_view line) {
  const std::string_view start = line.substr(0, 40);
  const size_t time_end =
      skip_while(start, 1, [](char character) { return is_timestamp_character(character) || character == ' '; });
  const size_t word_end = skip_while(start, 1, [](char character) { return character >= 'a' && character <= 'z'; });
  const size_t end = std::max(time_end, word_end);
  return has_character_at(line, end, ']') ? end + 1 : 0;
}

size_t measure_docker_prefix(std::string_view line) {
  const size_t step_end = skip_while(line, 1, is_digit);
  if (step_end == 1 || !has_character_at(line, step_end, ' ')) return 0;
  const size_t time_end = skip_while(line, step_end + 1, is_timestamp_character);
  return has_character_at(line, time_end, ' ') ? time_end : step_end;
}

size_t measure_numeric_prefix(std::string_view line) {
  const size_t digits = skip_while(line, 0, is_digit);
  if (has_character_at(line, digits, '>')) return digits + 1;
  const bool is_date = digits == 4 && (has_character_at(line, 4, '-') || has_character_at(line, 4, '/'));
  const bool is_time = digits <= 2 && has_character_at(line, digits, ':') && has_character_at(line, digits + 3, ':');
  if (is_date || is_time) return skip_while(line, digits, is_timestamp_character);
  // Docker's summary gives seconds in four digits, which no version in a message has.
  const size_t end = has_character_at(line, digits, '.') ? skip_while(line, digits + 1, is_digit) : 0;
  return end == 5 && has_character_at(line, end, ' ') ? end : 0;
}

}  // namespace

size_t measure_escape_sequence(std::string_view text) {
  if (has_character_at(text, 1, ']')) {  // a hyperlink or window title, terminated by BEL or ESC
    const size_t end = skip_while(text, 2, [](char character) { return static_cast<unsigned char>(character) >= ' '; });
    return has_character_at(text, end, '\a') ? end + 1 : end;
  }
  const char last_parameter = has_character_at(text, 1, '[') ? '?' : '/';
  const size_t end = skip_while(text, has_character_at(text, 1, '[') ? 2 : 1,
                                [&](char character) { return character >= ' ' && character <= last_parameter; });
  return end < text.size() && text[end] >= '0' ? end + 1 : end;
}

size_t measure_line_prefix(std::string_view line) {
  size_t length = 0;
  if (line.front() == '[') {
    length = measure_bracketed_prefix(line);
  } else {
    length = line.front() == '#' ? measure_docker_prefix(line) : measure_numeric_prefix(line);
  }
  return length > 0 && has_character_at(line, length, ' ') ? length + 1 : length;
}

}  // namespace cudahost
