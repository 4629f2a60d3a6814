#include "program.hpp"

#include <stdexcept>

namespace generator {

std::string substitute(std::string_view pattern, Strings arguments) {
  std::string result;
  for (std::size_t position = 0; position < pattern.size(); ++position) {
    if (pattern[position] != '$') {
      result += pattern[position];
      continue;
    }
    const auto index = static_cast<std::size_t>(pattern.at(++position) - '0');
    if (index >= arguments.size()) throw std::out_of_range("too few arguments for pattern " + std::string(pattern));
    result += arguments.begin()[index];
  }
  return result;
}

std::string Random::choose_integer_type() {
  return choose_string({"char", "signed char", "unsigned char", "short", "unsigned short", "int", "unsigned", "long",
                        "unsigned long", "long long", "unsigned long long"});
}

std::string Random::choose_arithmetic_type() {
  if (draw_index(3) != 0) return choose_integer_type();
  return choose_string({"bool", "float", "double", "wchar_t", "char16_t", "char32_t"});
}

}  // namespace generator
