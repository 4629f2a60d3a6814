#include "shim/msvc/function_names.hpp"

#include "shim/text/declarations.hpp"

namespace cudahost {
namespace {

// Starts the string in which the names of a function's head pass through the front end, as an unused argument.
constexpr std::string_view kSpellingsPrefix = "\"cudahost spellings:";

bool is_signature_name(const Token& token) { return token.is_one_of({"__PRETTY_FUNCTION__", "__FUNCSIG__"}); }
bool is_function_name(const Token& token) {
  return is_signature_name(token) || token.is_one_of({"__FUNCTION__", "__FUNCDNAME__"});
}

// The qualified names in the head of the function whose body contains token `index`.
std::vector<TokenRange> find_names_in_function_head(const TokenList& tokens, size_t index) {
  size_t first = 0;
  while (true) {
    while (--index < tokens.size() && tokens[index] != "{") {
      if (tokens[index] == "}") index = tokens.find_matching_bracket(index);
    }
    if (index >= tokens.size()) return {};
    first = find_statement_start(tokens, index);
    const bool is_statement =
        tokens[first].is_one_of({"if", "else", "for", "while", "do", "switch", "try", "catch", "case"});
    if (!is_statement && tokens[find_outside_brackets(tokens, first, {"(", "=", "{"})] == "(") break;
  }
  std::vector<TokenRange> names;
  const size_t head = skip_declaration_prefix(tokens, first).value_or(first);
  for (first = head; first < index && tokens[first] != ":"; ++first) {
    if (!tokens[first].is_identifier() && tokens[first] != "::") continue;
    size_t last = tokens[first] == "::" ? first + 1 : first;
    // In `const ::Name` and `Result ::Class::function` a space ends the first name.
    while (tokens[last + 1] == "::" && tokens[last + 2].is_identifier() &&
           !tokens.get_text(last, last + 1).contains(' '))
      last += 2;
    if (first == head || tokens[first] != "::" || tokens[first - 1] != ">") names.push_back({first, last});
    first = last;
  }
  return names;
}

}  // namespace

void keep_function_names(const TokenList& tokens, Rewriter& rewriter) {
  const auto is_string_part = [&](size_t index) {
    return tokens[index].kind == TokenKind::literal || is_function_name(tokens[index]);
  };
  for (size_t index = 0; index < tokens.size(); ++index) {
    if (!is_function_name(tokens[index])) continue;
    std::string spellings;
    if (is_signature_name(tokens[index])) {
      for (const auto [first, last] : find_names_in_function_head(tokens, index))
        spellings += ' ' + tokens.join_tokens(first, last);
    }
    size_t first = index;
    while (is_string_part(first - 1)) --first;
    while (is_string_part(index + 1)) ++index;
    // An array's initializer must be a literal, and its size comes from the front end.
    if (tokens[first - 1] == "=" && tokens[first - 2] == "]") continue;
    const std::string name = rewriter.add_host_macro(
        tokens.join_tokens(first, index),
        "template <class T> $ constexpr T& @(T& name, const char* = nullptr) noexcept { return name; }");
    rewriter.insert_before(first, ' ' + name + '(');
    rewriter.insert_after(index, spellings.empty() ? ")" : fmt::format(", {}{} \")", kSpellingsPrefix, spellings));
  }
}

std::string restore_signatures(std::string_view generated) {
  if (!generated.contains(kSpellingsPrefix)) return std::string(generated);
  const TokenList tokens(generated);
  Rewriter rewriter(tokens);
  for (size_t index = 0; index < tokens.size(); ++index) {
    const std::string_view spellings = tokens[index].text;
    if (!spellings.starts_with(kSpellingsPrefix)) continue;
    for (const auto [first, last] : find_names_in_function_head(tokens, index)) {
      // The source named the same entity by the longest suffix of this name that is in `spellings`.
      size_t start = first;
      while (start <= last && !spellings.contains(' ' + tokens.join_tokens(start, last) + ' ')) ++start;
      if (start != first && start <= last) rewriter.replace_tokens(first, start - 1, " ");
    }
  }
  return rewriter.apply_edits();
}

}  // namespace cudahost
