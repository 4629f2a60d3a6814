#include "shim/msvc/operands.hpp"

namespace cudahost {
namespace {

// Only spacing tells `get<0>(x)` from `a > (x)`.
bool ends_template_arguments(const TokenList& tokens, size_t index) {
  return tokens[index] == ">" && tokens.get_gap_after(index).empty();
}

// The `<` that pairs with the `>` at `index`; kNone when the expression has none.
size_t find_template_arguments_start(const TokenList& tokens, size_t index) {
  for (int depth = 0; index < tokens.size() && !tokens[index].is_one_of({";", "(", "[", "{", "}", "|", "?"}); --index) {
    if (tokens[index].is_one_of({")", "]"})) index = tokens.find_matching_bracket(index);
    if (tokens[index] == ">") ++depth;
    if (tokens[index] == "<" && --depth == 0) return index;
  }
  return TokenList::kNone;
}

// Whether a bracket after the token at `index` is a call, a subscript or an initializer, and so not a cast's operand.
bool ends_postfix_expression(const TokenList& tokens, size_t index) {
  if (tokens[index] == ")") {
    return tokens[index + 1] == "[" || ends_postfix_expression(tokens, tokens.find_matching_bracket(index) - 1);
  }
  return is_operand_name(tokens[index]) || tokens[index] == "]" ||
         (ends_template_arguments(tokens, index) && find_template_arguments_start(tokens, index) != TokenList::kNone);
}

// The lexer makes a token of each character of an operator.
std::string_view get_text_from(const TokenList& tokens, size_t index) {
  return index < tokens.size() ? tokens.get_text().substr(tokens.get_offset(index)) : std::string_view();
}

// The number of tokens in the assignment operator that `text` starts with; 0 if it starts with none.
size_t measure_assignment_operator(std::string_view text) {
  if (text.starts_with("<<=") || text.starts_with(">>=")) return 3;
  if (text.starts_with('=')) return text.starts_with("==") ? 0 : 1;
  return text.size() > 1 && text[1] == '=' && std::string_view("+-*/%&|^").contains(text[0]) ? 2 : 0;
}

bool starts_increment(std::string_view text) { return text.starts_with("++") || text.starts_with("--"); }

// Unlike in `a+++b`, where the `++` belongs to `a`.
bool follows_increment(const TokenList& tokens, size_t index) {
  size_t sign_count = 1;
  while (starts_increment(get_text_from(tokens, index - sign_count - 1))) ++sign_count;
  return sign_count % 2 == 0;
}

// As in `object.member<int>(`.
bool starts_template_call(const TokenList& tokens, size_t index) {
  const size_t end = find_outside_brackets(tokens, index, {">", ";", "|", "?"});
  return tokens[index] == "<" && ends_template_arguments(tokens, end) && tokens[end + 1].is_one_of({"(", ">", "::"});
}

bool continues_postfix_expression(const TokenList& tokens, size_t index) {
  return tokens[index].is_one_of({"(", "[", "{", ".", "->", "::"}) || starts_template_call(tokens, index) ||
         starts_increment(get_text_from(tokens, index));
}

// The `>` that pairs with a `<` at `index` that directly follows a name; kNone when the expression has none.
size_t find_template_arguments_end(const TokenList& tokens, size_t index) {
  if (tokens[index] != "<" || !tokens[index - 1].is_identifier() || !tokens.get_gap_after(index - 1).empty())
    return TokenList::kNone;
  for (int depth = 1; depth != 0; depth += tokens[index] == "<" ? 1 : -1) {
    index = find_outside_brackets(tokens, index + 1, {"<", ">", ";", "?", ":"});
    if (!tokens[index].is_one_of({"<", ">"})) return TokenList::kNone;
  }
  return index;
}

// The last token of the assignment-expression that starts at `first`.
size_t find_assignment_end(const TokenList& tokens, size_t first) {
  int conditional_depth = 0;
  for (size_t index = first; index < tokens.size(); ++index) {
    const Token& token = tokens[index];
    if (token.is_one_of({";", ")", "]", "}"}) || (conditional_depth == 0 && token.is_one_of({",", ":"})))
      return index - 1;
    if (token.is_one_of({"?", ":"})) conditional_depth += token == "?" ? 1 : -1;
    if (token.is_one_of({"(", "[", "{"})) index = std::min(tokens.find_matching_bracket(index), tokens.size());
    if (const size_t end = find_template_arguments_end(tokens, index); end != TokenList::kNone) index = end;
  }
  return TokenList::kNone;
}

// `expression` with the parentheses that only group it.
TokenRange include_parentheses(const TokenList& tokens, TokenRange expression) {
  while (tokens[expression.first - 1] == "(" && tokens[expression.last + 1] == ")" &&
         !ends_postfix_expression(tokens, expression.first - 2) && tokens[expression.first - 2] != ")") {
    expression = {expression.first - 1, expression.last + 1};
  }
  return expression;
}

// `expression` with the comma operators whose last operand it is.
TokenRange include_commas(const TokenList& tokens, TokenRange expression) {
  if (tokens[expression.first - 1] != ",") return expression;
  if (tokens[expression.last + 1] == ":") {
    const size_t question_mark = find_last_before(tokens, expression.first, {"?", ";", "{"});
    return tokens[question_mark] == "?" ? TokenRange{question_mark + 1, expression.last} : expression;
  }
  if (tokens[expression.last + 1] != ")") return expression;
  const TokenRange grouped =
      include_parentheses(tokens, {tokens.find_matching_bracket(expression.last + 1) + 1, expression.last});
  return grouped.last == expression.last ? expression : grouped;
}

}  // namespace

bool is_operand_name(const Token& token) {
  return token.is_identifier() &&
         !token.is_one_of({"return", "co_return", "else", "do", "case", "throw", "if", "while", "for", "constexpr",
                           "and", "or", "not", "xor", "compl", "bitand", "bitor", "not_eq"});
}

size_t find_postfix_expression_start(const TokenList& tokens, size_t last) {
  size_t first = last;
  while (first < tokens.size()) {
    if (tokens[first].is_one_of({")", "]", "}"})) {
      first = tokens.find_matching_bracket(first);
      if (!ends_postfix_expression(tokens, first - 1)) break;
      --first;
    } else if (tokens[first] == ">") {
      first = find_template_arguments_start(tokens, first) - 1;
    } else {
      if (tokens[first - 1] == "template") --first;
      if (!tokens[first - 1].is_one_of({".", "->", "::"})) break;
      const bool is_global = tokens[first - 1] == "::" && !ends_postfix_expression(tokens, first - 2);
      if (is_global) return first - 1;
      first -= 2;
      // A designator, as in `{.red = 1}`.
      if (tokens[first].is_one_of({"{", ","})) return TokenList::kNone;
    }
  }
  return first < tokens.size() ? first : TokenList::kNone;
}

TokenRange include_grouping(const TokenList& tokens, TokenRange expression) {
  const TokenRange grouped = include_commas(tokens, include_parentheses(tokens, expression));
  return grouped.first == expression.first ? grouped : include_grouping(tokens, grouped);
}

std::optional<TokenRange> find_modification(const TokenList& tokens, TokenRange target) {
  if (continues_postfix_expression(tokens, target.last + 1)) return std::nullopt;
  if (follows_increment(tokens, target.first)) return TokenRange{target.first - 2, target.last};
  const size_t operator_size = measure_assignment_operator(get_text_from(tokens, target.last + 1));
  // In `*pointer = 0` the target is another.
  if (operator_size == 0 || tokens[target.first - 1] == "*") return std::nullopt;
  const size_t last = find_assignment_end(tokens, target.last + 1 + operator_size);
  return last == TokenList::kNone ? std::nullopt : std::optional(TokenRange{target.first, last});
}

bool is_arithmetic_operand(const TokenList& tokens, TokenRange expression) {
  const Token& previous = tokens[expression.first - 1];
  const Token& next = tokens[expression.last + 1];
  const std::string_view preceding_text = get_text_from(tokens, expression.first - 2);
  if (continues_postfix_expression(tokens, expression.last + 1) || follows_increment(tokens, expression.first))
    return false;
  if (measure_assignment_operator(get_text_from(tokens, expression.last + 1)) != 0) return false;
  const auto is_operator = [](const Token& token) {
    return token.is_one_of({"+", "-", "*", "/", "%", "&", "|", "^", "<", ">", "!", "bitand", "bitor", "xor", "not_eq"});
  };
  // The last character of `/=`, `<=` and `==`.
  if (previous == "=" && preceding_text.substr(1).starts_with('=') &&
      (is_operator(tokens[expression.first - 2]) || preceding_text.starts_with('='))) {
    return true;
  }
  return is_operator(next) || next == "=" || (is_operator(previous) && previous != "!") ||
         previous.is_one_of({"~", "compl", "?", ":"});
}

bool is_printf_argument(const TokenList& tokens, TokenRange expression) {
  if (tokens[expression.first - 1] != "," || !tokens[expression.last + 1].is_one_of({",", ")"})) return false;
  const size_t end = find_outside_brackets(tokens, expression.last + 1, {")", ";"});
  return tokens[end] == ")" && tokens[tokens.find_matching_bracket(end) - 1] == "printf";
}

}  // namespace cudahost
