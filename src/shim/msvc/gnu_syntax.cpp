#include "shim/msvc/gnu_syntax.hpp"

#include <algorithm>
#include <array>

#include "shim/text/builtins.hpp"

namespace cudahost {
namespace {

constexpr std::array<std::pair<std::string_view, const char*>, 13> kRespellings{{
    {"__extension__", " "},
    {"__inline__", "__inline"},
    {"__volatile__", "volatile"},
    {"__volatile", "volatile"},
    {"__const__", "const"},
    {"__const", "const"},
    {"__signed__", "signed"},
    {"__signed", "signed"},
    {"__restrict__", "__restrict"},
    {"__alignof__", "__alignof"},
    {"__decltype", "decltype"},
    {"__int128_t", "__cudahost_int128"},
    {"__uint128_t", "__cudahost_uint128"},
}};

void translate_int128(const TokenList& tokens, size_t index, Rewriter& rewriter) {
  const auto is_sign = [&](size_t other) { return tokens[other].is_one_of({"signed", "unsigned"}); };
  const size_t first = is_sign(index - 1) ? index - 1 : index;
  const size_t last = is_sign(index + 1) ? index + 1 : index;
  const char* name =
      tokens[first] == "unsigned" || tokens[last] == "unsigned" ? "__cudahost_uint128" : "__cudahost_int128";
  rewriter.replace_tokens(first, last, name);
  rewriter.require_definition(name);
}

// The intrinsics' macros write (__v4sf){a, b, c, d}.
bool is_vector_literal(const TokenList& tokens, size_t index) {
  const std::string_view name = tokens[index].text;
  const Token& before = tokens[index - 2];
  return (name.starts_with("__v") || name.starts_with("__m")) && tokens[index - 1] == "(" && tokens[index + 1] == ")" &&
         tokens[index + 2] == "{" && before != "]" && (!before.is_identifier() || before == "return");
}

// Tracks the execution space of the function that the tokens belong to.
class ExecutionSpaceTracker {
 public:
  void advance(const TokenList& tokens, size_t index) {
    const Token& token = tokens[index];
    if (token.is_one_of({"__device__", "__global__"})) declared_.is_device = true;
    if (token == "__host__") declared_.is_host = true;
    if (token == "{") scopes_.push_back({declared_.is_device ? declared_ : get_current(), declared_});
    if (token == "{" || token == ";") declared_ = {};
    if (token != "}" || scopes_.empty()) return;
    // The braces of a member initializer precede the body.
    declared_ = tokens[index + 1].is_one_of({",", "{", ")"}) ? scopes_.back().declared : Space();
    scopes_.pop_back();
  }

  // The front end reads an asm statement with operands only in code that it compiles for the device.
  [[nodiscard]] bool is_device_code(const Dialect& dialect) const {
    return get_current().is_device && (dialect.is_device_pass || !get_current().is_host);
  }

 private:
  struct Space {
    bool is_device = false;
    bool is_host = false;
  };
  struct Scope {
    Space space;
    Space declared;
  };

  [[nodiscard]] Space get_current() const { return scopes_.empty() ? Space() : scopes_.back().space; }

  Space declared_;
  std::vector<Scope> scopes_;
};

// Unlike the label in `void f() asm("name");`.
bool starts_statement(const TokenList& tokens, size_t index) {
  const Token& previous = tokens[index - 1];
  if (previous == ")")
    return tokens[tokens.find_matching_bracket(index - 1) - 1].is_one_of({"if", "constexpr", "for", "while"});
  return previous.kind == TokenKind::directive || previous.is_one_of({";", "{", "}", ":", "else", "do"});
}

// The front end gets a call with the statement's operands, so that it sees them used.
void hide_asm_statement(const TokenList& tokens, size_t index, const Dialect& dialect, Rewriter& rewriter) {
  constexpr const char* kDeclaration = "template <class... A> $ void @(A&&...);";
  size_t opening = index + 1;
  while (tokens[opening].is_one_of({"volatile", "__volatile", "__volatile__", "inline"})) ++opening;
  const size_t closing = tokens[opening] == "(" ? tokens.find_matching_bracket(opening) : TokenList::kNone;
  if (closing == TokenList::kNone || !starts_statement(tokens, index)) return;
  Strings operands;
  for (size_t operand = opening + 1; operand < closing; ++operand) {
    if (tokens[operand] != "(") continue;
    const size_t end = tokens.find_matching_bracket(operand);
    operands.push_back(tokens.join_tokens(operand, end));
    operand = end;
  }
  std::string name;
  if (dialect.is_device_pass) {
    name = format_unresolved_name("asm", tokens, index);
    rewriter.add_definition({name, Definition::Kind::support, kDeclaration});
  } else {
    name = rewriter.add_host_macro(tokens.join_tokens(index, closing), kDeclaration);
  }
  rewriter.replace_tokens(index, closing, fmt::format("{}({})", name, join_strings(operands, ", ")));
}

}  // namespace

void translate_gnu_syntax(const TokenList& tokens, const Dialect& dialect, Rewriter& rewriter) {
  ExecutionSpaceTracker execution_space;
  for (size_t index = 0; index < tokens.size(); ++index) {
    execution_space.advance(tokens, index);
    const Token& token = tokens[index];
    if (token.is_one_of({"asm", "__asm", "__asm__"})) {
      if (!execution_space.is_device_code(dialect)) {
        hide_asm_statement(tokens, index, dialect, rewriter);
      } else if (token == "__asm__") {
        rewriter.replace_token(index, "asm");
      }
    }
    if (!token.text.starts_with("__")) continue;
    if (token == "__int128") translate_int128(tokens, index, rewriter);
    if (is_vector_literal(tokens, index)) rewriter.replace_tokens(index - 1, index + 1, ' ' + std::string(token.text));
    const auto respelling = std::ranges::find(kRespellings, token.text, &decltype(kRespellings)::value_type::first);
    if (respelling == kRespellings.end()) continue;
    rewriter.replace_token(index, respelling->second);
    rewriter.require_definition(respelling->second);
  }
}

}  // namespace cudahost
