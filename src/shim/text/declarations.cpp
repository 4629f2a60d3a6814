#include "shim/text/declarations.hpp"

namespace cudahost {
namespace {

constexpr size_t kNoToken = TokenList::kNone;

bool introduces_attribute(const Token& token) {
  return token.is_one_of({"__attribute__", "__attribute", "__declspec", "alignas"});
}

bool is_class_key(const Token& token) { return token.is_one_of({"struct", "class", "union", "enum"}); }

// A label's colon follows `public`, or one identifier at the start of a statement.
bool ends_label(const TokenList& tokens, size_t index) {
  return tokens[index] == ":" && (tokens[index - 1].is_one_of({"public", "protected", "private", "default"}) ||
                                  tokens[index - 2].is_one_of({";", "{", "}", "case"}));
}

struct EnclosingContext {
  size_t first = 0;
  size_t last_comma = kNoToken;  // outside template arguments
  bool has_initializer = false;  // after that comma
};

// Reads backwards from `index` to the start of the statement, or to the bracket that is open there.
EnclosingContext read_enclosing_context(const TokenList& tokens, size_t index) {
  EnclosingContext context;
  int angle_depth = 0;
  for (; index > 0; --index) {
    const size_t previous = index - 1;
    const Token& token = tokens[previous];
    if (token.is_one_of({";", "{", "}", "(", "["}) || ends_label(tokens, previous)) break;
    const bool is_operator_name = tokens[previous - 1] == "operator" || tokens[previous - 2] == "operator";
    if (token.is_one_of({")", "]"})) {
      const size_t opening = tokens.find_matching_bracket(previous);
      if (opening != kNoToken) index = opening + 1;
    } else if (!is_operator_name && token.is_one_of({">", "<"})) {
      angle_depth += token == ">" ? 1 : -1;
    } else if (!is_operator_name && angle_depth <= 0 && context.last_comma == kNoToken) {
      if (token == ",") context.last_comma = previous;
      if (token.is_one_of({"=", "return"})) context.has_initializer = true;
    }
  }
  context.first = index;
  return context;
}

}  // namespace

size_t find_closing_angle(const TokenList& tokens, size_t index) {
  for (int depth = 0; index != kNoToken; index = find_outside_brackets(tokens, index + 1, {"<", ">", ";"})) {
    if (tokens[index] == ";") return kNoToken;
    depth += tokens[index] == "<" ? 1 : -1;
    if (depth == 0) break;
  }
  return index;
}

std::optional<size_t> find_attribute_end(const TokenList& tokens, size_t index) {
  size_t end = kNoToken;
  if (tokens[index] == "[" && tokens[index + 1] == "[") end = tokens.find_matching_bracket(index);
  if (tokens[index + 1] == "(" && introduces_attribute(tokens[index])) end = tokens.find_matching_bracket(index + 1);
  return end == kNoToken ? std::nullopt : std::optional(end);
}

size_t find_previous_token(const TokenList& tokens, size_t index) {
  const size_t previous = index - 1;
  if (!tokens[previous].is_one_of({")", "]"})) return previous;
  const size_t opening = tokens.find_matching_bracket(previous);
  if (opening == kNoToken) return previous;
  const size_t first = tokens[previous] == ")" ? opening - 1 : opening;
  return find_attribute_end(tokens, first) == previous ? find_previous_token(tokens, first) : previous;
}

size_t skip_attributes(const TokenList& tokens, size_t index) {
  while (const auto end = find_attribute_end(tokens, index)) index = *end + 1;
  return index;
}

std::optional<size_t> skip_declaration_prefix(const TokenList& tokens, size_t index) {
  while (true) {
    const Token& next = tokens[index + 1];
    if (tokens[index] == "template") {
      index = next == "<" ? find_closing_angle(tokens, index + 1) : kNoToken;
      if (index++ == kNoToken) return std::nullopt;
    } else if (tokens[index] == "extern" && next.kind == TokenKind::literal) {
      index += 2;
    } else if (tokens[index] == "__extension__" || tokens[index].kind == TokenKind::directive) {
      ++index;
    } else if (tokens[index] == "requires" || (tokens[index] == "extern" && next == "template")) {
      return std::nullopt;
    } else {
      return index;
    }
  }
}

size_t find_statement_start(const TokenList& tokens, size_t index) {
  size_t first = read_enclosing_context(tokens, index).first;
  while (tokens[first].kind == TokenKind::directive) ++first;
  return first;
}

std::optional<size_t> find_declaration_start(const TokenList& tokens, size_t index) {
  const EnclosingContext context = read_enclosing_context(tokens, index);
  const Token& opening = tokens[context.first - 1];
  if (context.has_initializer || opening == "[") return std::nullopt;
  if (context.last_comma != kNoToken) {
    return opening == "(" ? std::optional(context.last_comma + 1) : std::nullopt;
  }
  // This continues a declaration whose type was defined in the braces.
  if (opening == "}" && find_class_key(tokens, context.first)) return std::nullopt;
  const auto start = skip_declaration_prefix(tokens, context.first);
  if (!start || opening == "(") return start;
  // After the first of several declarators, a GNU attribute applies to that one alone.
  const bool has_more_declarators = tokens[skip_attributes(tokens, index)] == ",";
  const Token& first = tokens[skip_attributes(tokens, *start)];
  return has_more_declarators || first.is_one_of({"using", "["}) ? std::nullopt : start;
}

std::optional<size_t> find_class_key(const TokenList& tokens, size_t index) {
  size_t previous = find_previous_token(tokens, index);
  if (is_class_key(tokens[previous])) return previous;
  const size_t opening = tokens[previous] == "}" ? tokens.find_matching_bracket(previous) : kNoToken;
  if (opening == kNoToken) return std::nullopt;
  // A function's body also follows a class key, as in `struct S* f() {}`, but then parameters lie between them.
  std::optional<size_t> key;
  const auto start = skip_declaration_prefix(tokens, read_enclosing_context(tokens, opening).first);
  for (size_t head = start.value_or(opening); (head = skip_attributes(tokens, head)) < opening; ++head) {
    if (tokens[head].is_one_of({"(", "="})) return std::nullopt;
    if (is_class_key(tokens[head])) key = head;
    if (key && tokens[head].is_one_of({":", "<"})) break;
  }
  return key;
}

}  // namespace cudahost
