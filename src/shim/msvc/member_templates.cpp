#include "shim/msvc/member_templates.hpp"

#include <algorithm>
#include <unordered_set>

#include "shim/text/rewriter.hpp"
#include "shim/text/token_search.hpp"

namespace cudahost {
namespace {

using NameSet = std::unordered_set<std::string_view>;

// cudafe++ writes the head of a declaration on one line.
std::vector<TokenRange> split_into_lines(const TokenList& tokens) {
  std::vector<TokenRange> lines;
  for (size_t first = 0, index = 0; index < tokens.size(); ++index) {
    if (index + 1 < tokens.size() && !tokens.get_gap_after(index).contains('\n')) continue;
    lines.push_back({first, index});
    first = index + 1;
  }
  return lines;
}

// cudafe++ writes "template< " for what it has parsed, and "template < " for what it only copies.
TokenIndices find_parsed_templates(const TokenList& tokens, TokenRange line) {
  TokenIndices keywords = find_tokens(tokens, "template", line.first, line.last);
  std::erase_if(keywords, [&](size_t index) {
    return !tokens.get_text().substr(tokens.get_offset(index)).starts_with("template< ");
  });
  return keywords;
}

bool is_member_definition(const TokenList& tokens, TokenRange line) {
  const TokenIndices keywords = find_parsed_templates(tokens, line);
  return keywords.size() >= 2 && keywords[0] == line.first &&
         std::ranges::any_of(keywords.begin() + 1, keywords.end(),
                             [&](size_t index) { return tokens[index - 1] == ">"; });
}

bool is_template_declaration(const TokenList& tokens, TokenRange line) {
  if (find_parsed_templates(tokens, line).empty() || is_member_definition(tokens, line)) return false;
  return find_first_from(tokens, line.first, {"{", "using"}) > line.last;
}

// The names on `line` that have template arguments, up to a function's body.
TokenIndices find_template_names(const TokenList& tokens, TokenRange line) {
  TokenIndices names;
  for (size_t index = line.first; index < line.last && tokens[index] != "{"; ++index) {
    const bool has_arguments = tokens[index + 1] == "<" && tokens.get_gap_after(index).empty();
    if (tokens[index].is_identifier() && has_arguments) names.push_back(index);
  }
  return names;
}

// The first token of the namespaces that qualify `name`. Returns `name` when a class is among its qualifiers.
size_t find_namespace_qualifier(const TokenList& tokens, size_t name, const NameSet& namespaces) {
  size_t first = name;
  for (; tokens[first - 1] == "::"; first -= 2) {
    const Token& scope = tokens[first - 2];
    if (scope == ">") return name;
    const bool is_global_scope = !scope.is_identifier() || !tokens.get_gap_after(first - 2).empty();
    if (is_global_scope) return first - 1;
    if (!namespaces.contains(scope.text)) return name;
  }
  return first;
}

// The templates that the definitions of member templates name, and never with a qualifier.
NameSet find_unqualified_templates(const TokenList& tokens, const std::vector<TokenRange>& lines) {
  NameSet unqualified;
  NameSet qualified;
  for (const TokenRange line : lines) {
    if (!is_member_definition(tokens, line)) continue;
    for (const size_t name : find_template_names(tokens, line)) {
      (tokens[name - 1] == "::" ? qualified : unqualified).insert(tokens[name].text);
    }
  }
  for (const std::string_view name : qualified) unqualified.erase(name);
  return unqualified;
}

}  // namespace

std::string unify_member_template_spelling(std::string_view generated) {
  const TokenList tokens(generated);
  const std::vector<TokenRange> lines = split_into_lines(tokens);
  const NameSet unqualified_templates = find_unqualified_templates(tokens, lines);
  NameSet namespaces;
  for (const size_t keyword : find_tokens(tokens, "namespace")) namespaces.insert(tokens[keyword + 1].text);

  Rewriter rewriter(tokens);
  for (const TokenRange line : lines) {
    if (!is_template_declaration(tokens, line)) continue;
    for (const size_t name : find_template_names(tokens, line)) {
      if (!unqualified_templates.contains(tokens[name].text)) continue;
      const size_t qualifier = find_namespace_qualifier(tokens, name, namespaces);
      if (qualifier != name) rewriter.replace_tokens(qualifier, name - 1, "");
    }
  }
  return rewriter.apply_edits();
}

}  // namespace cudahost
