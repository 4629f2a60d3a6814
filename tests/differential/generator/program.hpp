#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace generator {

// A braced list is evaluated from left to right, unlike function arguments, so random draws in it have a fixed order.
using Strings = std::initializer_list<std::string>;

// Replaces $0 to $9 in `pattern` with `arguments`.
std::string substitute(std::string_view pattern, Strings arguments);

// The standard fixes the output of mt19937 but not that of the distributions, so this class uses none.
class Random {
 public:
  explicit Random(std::uint32_t seed) : engine_(seed) {}

  unsigned draw_index(std::size_t count) { return static_cast<unsigned>(engine_() % count); }
  bool draw_bool() { return draw_index(2) == 0; }
  std::string draw_number(unsigned minimum, unsigned maximum) {
    return std::to_string(minimum + draw_index(maximum - minimum + 1));
  }
  std::uint64_t draw_bits() {
    const std::uint64_t high = engine_();
    return high << 32U | engine_();
  }
  std::string choose_string(Strings options) { return options.begin()[draw_index(options.size())]; }
  std::string choose_integer_type();
  std::string choose_arithmetic_type();

 private:
  std::mt19937 engine_;
};

enum class Evaluation : std::uint8_t { kConstant, kHostAndDevice, kHostOnly };

struct Expression {
  Evaluation evaluation;
  std::string text;
};

// Declarations, and expressions over them that convert to an integer.
struct Program {
  // A preprocessor condition. Where it is false, the program has no declarations and every value is kUnavailable.
  std::string condition;
  std::string declarations;
  std::vector<Expression> expressions;

  void add_declaration(std::string_view pattern, Strings arguments = {}) {
    declarations += substitute(pattern, arguments) + '\n';
  }
  void add_constant(std::string_view pattern, Strings arguments = {}) {
    expressions.push_back({Evaluation::kConstant, substitute(pattern, arguments)});
  }
  void add_runtime_value(std::string_view pattern, Strings arguments = {}) {
    expressions.push_back({Evaluation::kHostAndDevice, substitute(pattern, arguments)});
  }
  void add_host_value(std::string_view pattern, Strings arguments = {}) {
    expressions.push_back({Evaluation::kHostOnly, substitute(pattern, arguments)});
  }
};

// A program has one category, so a construct that stops the build hides no other.
struct Category {
  std::string_view name;
  void (*generate)(Random&, Program&);
};

std::vector<Category> get_literal_categories();
std::vector<Category> get_layout_categories();
std::vector<Category> get_overload_categories();
std::vector<Category> get_attribute_categories();
std::vector<Category> get_builtin_categories();

}  // namespace generator
