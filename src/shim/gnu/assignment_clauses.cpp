#include "shim/gnu/assignment_clauses.hpp"

#include "shim/text/declarations.hpp"

namespace cudahost {
namespace {

constexpr const char* kEnableDefinition = R"(template <bool> struct @ {};
template <> struct @<true> { using type = void; };)";

// The operands of the clause's `&&` operators. Each gets an argument of its own, so that substitution stops at the
// first that is false. Empty for a disjunction.
std::vector<TokenRange> split_conjunction(const TokenList& tokens, size_t first, size_t end) {
  std::vector<TokenRange> operands;
  for (size_t index = first; index < end; ++index) {
    if (tokens[index] == "|") return {};
    if (tokens[index] == "(") index = std::min(tokens.find_matching_bracket(index), end);
    if (tokens[index] == "<") index = std::min(find_closing_angle(tokens, index), end);
    if (tokens[index] != "&" && tokens[index] != "and") continue;
    operands.push_back({first, index - 1});
    first = tokens[index] == "&" ? ++index + 1 : index + 1;
  }
  operands.push_back({first, end - 1});
  return operands;
}

// `parameters` are the parentheses of the parameter list.
void repeat_clause(const TokenList& tokens, size_t name, TokenRange parameters, Rewriter& rewriter) {
  // A definition outside the class would have to match, so this takes only templates that are defined in it.
  const size_t end = find_outside_brackets(tokens, parameters.last + 1, {"{", ";", "="});
  const size_t clause = find_outside_brackets(tokens, parameters.last + 1, {"requires", "{", ";"});
  const size_t head = find_statement_start(tokens, name);
  if (clause >= end || tokens[end] == ";" || tokens[name - 1] == "::") return;
  if (!matches_tokens(tokens, head, {"template", "<"}) || tokens[head + 2] == ">") return;
  const size_t head_end = find_closing_angle(tokens, head + 1);
  if (head_end > name) return;
  const std::string_view parameter = tokens[parameters.last - 1] == "&" ? "requires" : tokens[parameters.last - 1].text;
  for (const auto [first, last] : split_conjunction(tokens, clause + 1, end)) {
    // These mean something else in a template argument, or crash the front end there.
    if (find_first_from(tokens, first, {"requires", "|", "or", "this", parameter}) <= last) return;
    rewriter.add_definition({"__cudahost_enable", Definition::Kind::support, kEnableDefinition, std::nullopt});
    rewriter.insert_before(
        head_end, fmt::format(", class = typename ::__cudahost_enable<({})>::type", tokens.join_tokens(first, last)));
  }
}

}  // namespace

void repeat_assignment_clauses(const TokenList& tokens, Rewriter& rewriter) {
  for (const auto [name, opening] : find_code(tokens, "operator=(")) {
    const size_t closing = tokens.find_matching_bracket(opening);
    // For any other parameter, the class's own copy assignment is the better match.
    if (closing != TokenList::kNone && !find_code(tokens, "&&", opening, closing).empty())
      repeat_clause(tokens, name, {opening, closing}, rewriter);
  }
}

}  // namespace cudahost
