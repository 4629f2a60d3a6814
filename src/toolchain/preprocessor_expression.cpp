#include "toolchain/preprocessor_expression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <climits>

#include "base/text.hpp"

namespace cudahost {
namespace {

// The preprocessor computes in intmax_t and uintmax_t. Storing the bits makes overflow wrap.
struct Integer {
  unsigned long long bits = 0;
  bool is_unsigned = false;

  [[nodiscard]] long long to_signed() const { return static_cast<long long>(bits); }
  [[nodiscard]] bool is_true() const { return bits != 0; }
};
using Operand = std::expected<Integer, std::string>;

Operand make_boolean(bool value) { return Integer{value ? 1U : 0U}; }

// Gives `bits` the type of the usual arithmetic conversions.
Operand make_common(Integer left, Integer right, unsigned long long bits) {
  return Integer{bits, left.is_unsigned || right.is_unsigned};
}

bool is_less(Integer left, Integer right) {
  return left.is_unsigned || right.is_unsigned ? left.bits < right.bits : left.to_signed() < right.to_signed();
}

Operand compute_quotient(Integer left, Integer right) {
  if (!right.is_true()) return std::unexpected("a division by zero");
  if (left.is_unsigned || right.is_unsigned) return Integer{left.bits / right.bits, true};
  // LLONG_MIN / -1 would trap.
  if (right.to_signed() == -1) return Integer{0 - left.bits};
  return Integer{static_cast<unsigned long long>(left.to_signed() / right.to_signed())};
}

Operand compute_remainder(Integer left, Integer right) {
  return compute_quotient(left, right).and_then([&](Integer quotient) {
    return make_common(left, right, left.bits - (quotient.bits * right.bits));
  });
}

Operand check_shift_count(Integer count) {
  if (count.bits >= sizeof(count.bits) * CHAR_BIT) return std::unexpected("a shift count outside 0 to 63");
  return count;
}

Operand shift_left(Integer value, Integer count) {
  return check_shift_count(count).transform(
      [&](Integer valid_count) { return Integer{value.bits << valid_count.bits, value.is_unsigned}; });
}

Operand shift_right(Integer value, Integer count) {
  const bool is_negative = !value.is_unsigned && value.to_signed() < 0;
  return check_shift_count(count).transform([&](Integer valid_count) {
    return Integer{is_negative ? ~(~value.bits >> valid_count.bits) : value.bits >> valid_count.bits,
                   value.is_unsigned};
  });
}

struct BinaryOperator {
  std::string_view spelling;
  int precedence;
  Operand (*apply)(Integer, Integer);
};

// An operator precedes those whose spelling is a prefix of its own.
constexpr std::array<BinaryOperator, 18> kBinaryOperators{{
    {"||", 1, [](Integer left, Integer right) { return make_boolean(left.is_true() || right.is_true()); }},
    {"&&", 2, [](Integer left, Integer right) { return make_boolean(left.is_true() && right.is_true()); }},
    {"|", 3, [](Integer left, Integer right) { return make_common(left, right, left.bits | right.bits); }},
    {"^", 4, [](Integer left, Integer right) { return make_common(left, right, left.bits ^ right.bits); }},
    {"&", 5, [](Integer left, Integer right) { return make_common(left, right, left.bits & right.bits); }},
    {"==", 6, [](Integer left, Integer right) { return make_boolean(left.bits == right.bits); }},
    {"!=", 6, [](Integer left, Integer right) { return make_boolean(left.bits != right.bits); }},
    {"<<", 8, shift_left},
    {">>", 8, shift_right},
    {"<=", 7, [](Integer left, Integer right) { return make_boolean(!is_less(right, left)); }},
    {">=", 7, [](Integer left, Integer right) { return make_boolean(!is_less(left, right)); }},
    {"<", 7, [](Integer left, Integer right) { return make_boolean(is_less(left, right)); }},
    {">", 7, [](Integer left, Integer right) { return make_boolean(is_less(right, left)); }},
    {"+", 9, [](Integer left, Integer right) { return make_common(left, right, left.bits + right.bits); }},
    {"-", 9, [](Integer left, Integer right) { return make_common(left, right, left.bits - right.bits); }},
    {"*", 10, [](Integer left, Integer right) { return make_common(left, right, left.bits * right.bits); }},
    {"/", 10, compute_quotient},
    {"%", 10, compute_remainder},
}};

Operand apply_binary_operator(const BinaryOperator& binary, const Operand& left, const Operand& right) {
  // Either operand alone can decide a logical operator.
  const bool is_or = binary.spelling == "||";
  if (is_or || binary.spelling == "&&") {
    if ((left && left->is_true() == is_or) || (right && right->is_true() == is_or)) return make_boolean(is_or);
  }
  if (!left) return left;
  return right ? binary.apply(*left, *right) : right;
}

Operand apply_unary_operator(char spelling, Integer operand) {
  if (spelling == '!') return make_boolean(!operand.is_true());
  if (spelling == '~') operand.bits = ~operand.bits;
  if (spelling == '-') operand.bits = 0 - operand.bits;
  return operand;
}

Operand parse_integer_literal(std::string_view spelling) {
  const std::string lower = to_lower_ascii(spelling);
  std::string_view digits = lower;
  int base = digits.starts_with('0') ? 8 : 10;
  if (digits.starts_with("0x") || digits.starts_with("0b")) {
    base = digits[1] == 'x' ? 16 : 2;
    digits.remove_prefix(2);
  }
  Integer value;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value.bits, base);
  const std::string_view suffix = digits.substr(static_cast<size_t>(end - digits.data()));
  if (error != std::errc() || suffix.find_first_not_of("ul") != std::string_view::npos)
    return std::unexpected(fmt::format("the literal {}", spelling));
  value.is_unsigned = suffix.contains('u') || value.to_signed() < 0;
  return value;
}

// A recursive descent parser that evaluates as it parses.
class ExpressionParser {
 public:
  ExpressionParser(std::string_view expression, const MacroScope& scope) : rest_(expression), scope_(&scope) {}

  Operand parse() {
    const Operand result = parse_conditional(0);
    if (!trim_whitespace(rest_).empty()) record_syntax_error();
    return syntax_error_.empty() ? result : std::unexpected(syntax_error_);
  }

 private:
  static constexpr int kMaxDepth = 200;

  // Also ends the parse.
  void record_syntax_error() {
    rest_ = trim_whitespace(rest_);
    if (syntax_error_.empty())
      syntax_error_ =
          rest_.empty() ? "an incomplete expression" : fmt::format("the syntax at `{}`", rest_.substr(0, 20));
    rest_ = {};
  }

  bool accept(char punctuator) {
    rest_ = trim_whitespace(rest_);
    if (!rest_.starts_with(punctuator)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void expect(char punctuator) {
    if (!accept(punctuator)) record_syntax_error();
  }

  Operand parse_conditional(int depth) {
    Operand condition = parse_binary(depth, 1);
    if (!accept('?')) return condition;
    const Operand if_true = parse_conditional(depth + 1);
    expect(':');
    const Operand if_false = parse_conditional(depth + 1);
    if (!condition) return condition;
    Operand result = condition->is_true() ? if_true : if_false;
    if (if_true && if_false) result->is_unsigned = if_true->is_unsigned || if_false->is_unsigned;
    return result;
  }

  Operand parse_binary(int depth, int min_precedence) {
    Operand left = parse_unary(depth);
    while (true) {
      rest_ = trim_whitespace(rest_);
      const auto binary = std::ranges::find_if(
          kBinaryOperators, [this](const BinaryOperator& candidate) { return rest_.starts_with(candidate.spelling); });
      if (binary == kBinaryOperators.end() || binary->precedence < min_precedence) return left;
      rest_.remove_prefix(binary->spelling.size());
      left = apply_binary_operator(*binary, left, parse_binary(depth + 1, binary->precedence + 1));
    }
  }

  Operand parse_unary(int depth) {
    if (depth > kMaxDepth) record_syntax_error();
    for (const char spelling : {'!', '~', '-', '+'}) {
      if (!accept(spelling)) continue;
      const Operand operand = parse_unary(depth + 1);
      return operand ? apply_unary_operator(spelling, *operand) : operand;
    }
    if (!accept('(')) return parse_primary();
    Operand value = parse_conditional(depth + 1);
    expect(')');
    return value;
  }

  Operand parse_primary() {
    const std::string_view name = expect_identifier();
    if (name.find_first_of("0123456789") == 0) return parse_integer_literal(name);
    if (name == "defined") return parse_defined();
    if (accept('(')) {
      skip_arguments();
      return std::unexpected(fmt::format("the call of {}", name));
    }
    if (scope_->non_integers.contains(name) || scope_->possibly_defined.contains(name))
      return std::unexpected(fmt::format("the value of {}", name));
    if (name == "true") return make_boolean(true);
    return Integer{static_cast<unsigned long long>(get_macro_value(scope_->values, name))};
  }

  Operand parse_defined() {
    const bool has_parentheses = accept('(');
    const std::string_view name = expect_identifier();
    if (has_parentheses) expect(')');
    if (scope_->possibly_defined.contains(name)) return std::unexpected(fmt::format("whether {} is defined", name));
    return make_boolean(scope_->values.contains(name) || scope_->non_integers.contains(name));
  }

  std::string_view expect_identifier() {
    const std::string_view name = take_identifier(rest_);
    if (name.empty()) record_syntax_error();
    return name;
  }

  void skip_arguments() {
    for (int open_count = 1; open_count > 0; rest_.remove_prefix(1)) {
      if (rest_.empty()) return record_syntax_error();
      if (rest_.front() == '(') ++open_count;
      if (rest_.front() == ')') --open_count;
    }
  }

  std::string_view rest_;
  const MacroScope* scope_;
  std::string syntax_error_;
};

}  // namespace

std::string_view take_identifier(std::string_view& text) {
  text = trim_whitespace(text);
  const auto end = std::ranges::find_if(
      text, [](unsigned char character) { return std::isalnum(character) == 0 && character != '_'; });
  const std::string_view identifier(text.begin(), end);
  text.remove_prefix(identifier.size());
  return identifier;
}

std::expected<long long, std::string> evaluate_expression(std::string_view expression, const MacroScope& scope) {
  return ExpressionParser(expression, scope).parse().transform([](Integer value) { return value.to_signed(); });
}

}  // namespace cudahost
