#include "shim/gnu/header_edits.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"

namespace cudahost {
namespace {

constexpr size_t kNotFound = TokenList::kNone;

// The semicolon or opening brace that ends the declaration's head.
size_t find_head_end(const TokenList& tokens, size_t index) { return find_first_from(tokens, index, {";", "{"}); }

bool head_contains(const TokenList& tokens, size_t index, std::string_view code) {
  return !find_code(tokens, code, index, find_head_end(tokens, index)).empty();
}

// The `template` that starts the declaration around `index`; kNotFound if that declares no template.
size_t find_template_keyword(const TokenList& tokens, size_t index) {
  const size_t boundary = find_last_before(tokens, index, {";", "{", "}"});
  const TokenIndices keywords = find_tokens(tokens, "template", boundary == kNotFound ? 0 : boundary + 1, index);
  return keywords.empty() ? kNotFound : keywords.front();
}

// The first directive in [`begin`, `end`); `end` if there is none.
size_t find_directive(const TokenList& tokens, size_t begin, size_t end) {
  while (begin < end && tokens[begin].kind != TokenKind::directive) ++begin;
  return begin;
}

// Includes the white space before token `end`.
std::string_view get_text_until(const TokenList& tokens, size_t begin, size_t end) {
  return tokens.get_text().substr(tokens.get_offset(begin), tokens.get_offset(end) - tokens.get_offset(begin));
}

bool can_join_lines(std::string_view code) { return !code.contains("//") && !code.contains('#'); }

std::string join_lines(std::string_view code) { return replace_all(code, "\n", " "); }

// libstdc++ starts the name of every template parameter with an underscore.
bool uses_template_parameter(const TokenList& tokens, TokenRange code, TokenRange template_head) {
  for (size_t index = template_head.first; index <= template_head.last; ++index) {
    const std::string_view name = tokens[index].text;
    if (name.starts_with('_') && !find_tokens(tokens, name, code.first, code.last + 1).empty()) return true;
  }
  return false;
}

// libstdc++ starts the name of every function parameter with two underscores.
Strings list_parameter_names(const TokenList& tokens, size_t opening) {
  const size_t closing = tokens.find_matching_bracket(opening);
  if (closing == kNotFound) return {};
  Strings names;
  for (size_t index = opening + 2; index < closing; ++index) {
    const bool ends_parameter = tokens[index + 1] == "," || index + 1 == closing;
    const bool follows_type = tokens[index - 1] != ",";
    if (ends_parameter && follows_type && tokens[index].text.starts_with("__")) names.emplace_back(tokens[index].text);
  }
  return names;
}

// `template<class A = int, class... B>` gives "A" and "B...".
Strings list_template_arguments(const TokenList& tokens, TokenRange template_head) {
  Strings arguments;
  int angle_depth = 0;
  bool is_in_default_argument = false;
  for (size_t index = template_head.first; index <= template_head.last; ++index) {
    const Token& token = tokens[index];
    if (angle_depth == 1 && token.is_one_of({",", "=", ">"})) {
      const char* expansion = tokens[index - 2] == "." ? "..." : "";
      if (!is_in_default_argument) arguments.push_back(std::string(tokens[index - 1].text) + expansion);
      is_in_default_argument = token == "=";
    }
    if (token == "<") ++angle_depth;
    if (token == ">") --angle_depth;
  }
  return arguments;
}

// The parenthesis that closes the parameters of the call operator declared at `index`; kNotFound for anything else.
size_t find_call_parameters_end(const TokenList& tokens, size_t index) {
  const size_t name = find_first_from(tokens, index, {"operator", "(", ";", "{", "}", "="});
  if (matches_tokens(tokens, name, {"(", "auto", ")"})) return find_call_parameters_end(tokens, name + 3);
  if (!matches_tokens(tokens, name, {"operator", "(", ")"})) return kNotFound;
  return tokens.find_matching_bracket(find_first_from(tokens, name + 3, {"("}));
}

void hoist_friend_constraint(const TokenList& tokens, size_t keyword, Rewriter& rewriter) {
  const size_t opening = find_head_end(tokens, keyword);
  const TokenRange body{opening, tokens.find_matching_bracket(opening)};
  if (body.last == kNotFound || tokens[opening - 1] != "requires") return;
  const std::string_view body_text = tokens.get_text(body.first, body.last);
  const size_t declaration = find_template_keyword(tokens, keyword);
  if (!can_join_lines(body_text) || uses_template_parameter(tokens, body, {declaration, keyword})) return;

  Strings types;
  Strings parameters;
  Strings arguments;
  for (const std::string& name : list_parameter_names(tokens, find_first_from(tokens, keyword, {"("}))) {
    types.push_back("typename __type_of" + name);
    parameters.push_back(fmt::format("__type_of{0} {0}", name));
    arguments.push_back(fmt::format("decltype({})", name));
  }
  if (types.empty()) return;
  const std::string name = fmt::format("__cudahost_requirement_{}", tokens.get_offset(keyword));
  rewriter.insert_before(
      declaration, fmt::format("template<{}> static constexpr bool {} = requires ({}) {}; ", join_strings(types, ", "),
                               name, join_strings(parameters, ", "), join_lines(body_text)));
  rewriter.replace_tokens(opening - 1, body.last, fmt::format("{}<{}>", name, join_strings(arguments, ", ")));
}

// Accepts `[]<template parameters>(parameters) {}` at `introducer`.
void hoist_concept_lambda(const TokenList& tokens, size_t introducer, Rewriter& rewriter) {
  const size_t signature = introducer + 2;
  const size_t parameters = find_first_from(tokens, signature, {"("});
  const size_t body = find_head_end(tokens, signature);
  if (tokens[signature] != "<" || !matches_tokens(tokens, body, {"{", "}"})) return;
  if (tokens.find_matching_bracket(parameters) != body - 1) return;
  const size_t keyword = find_last_before(tokens, introducer, {"concept"});
  const size_t declaration = find_template_keyword(tokens, keyword);
  if (declaration == kNotFound || !can_join_lines(get_text_until(tokens, signature, body))) return;
  if (uses_template_parameter(tokens, {signature, body}, {declaration, keyword})) return;

  const std::string name = fmt::format("__cudahost_lambda_{}", tokens.get_offset(introducer));
  rewriter.insert_before(
      declaration, join_lines(fmt::format("template{} void {}{}; ", get_text_until(tokens, signature, parameters), name,
                                          get_text_until(tokens, parameters, body))));
  // The parentheses keep argument-dependent lookup off, as it is for a lambda.
  rewriter.replace_tokens(introducer, body + 1, '(' + name + ')');
}

void hoist_assignment_constraint(const TokenList& tokens, size_t clause, Rewriter& rewriter) {
  const size_t declarator = find_first_from(tokens, clause, {"operator"});
  if (tokens[find_head_end(tokens, clause)] != "{") return;
  // The clause and the return type may be in one branch of a conditional, and the declarator after its end.
  const size_t type_end = find_directive(tokens, clause, declarator);
  const size_t specifier = find_first_from(tokens, clause, {"constexpr"});
  if (specifier >= type_end - 1) return;
  const size_t declaration = find_template_keyword(tokens, clause);
  const TokenRange template_head{declaration, find_directive(tokens, declaration, clause) - 1};
  const std::string_view template_text = tokens.get_text(template_head.first, template_head.last);
  if (tokens[template_head.last] != ">" || !can_join_lines(template_text)) return;

  const std::string replacement =
      fmt::format("static {0} __cudahost_result_{1}(); {2} constexpr decltype(__cudahost_result_{1}<{3}>()) ",
                  tokens.get_text(specifier + 1, type_end - 1), tokens.get_offset(clause), template_text,
                  join_strings(list_template_arguments(tokens, template_head), ", "));
  // A directive keeps the line break before it.
  const std::string_view range =
      type_end == declarator ? get_text_until(tokens, specifier, type_end) : tokens.get_text(specifier, type_end - 1);
  rewriter.replace_keeping_lines(range, join_lines(replacement));
}

}  // namespace

void remove_static_calls(const TokenList& tokens, Rewriter& rewriter) {
  for (const size_t specifier : find_static_calls(tokens)) {
    if (tokens[specifier + 1] != "constexpr") continue;
    rewriter.replace_tokens(specifier, specifier + 1, "constexpr");
    rewriter.insert_after(find_call_parameters_end(tokens, specifier), " const");
  }
}

TokenIndices find_static_calls(const TokenList& tokens) {
  TokenIndices specifiers = find_tokens(tokens, "static");
  std::erase_if(specifiers, [&](size_t index) { return find_call_parameters_end(tokens, index) == kNotFound; });
  return specifiers;
}

void hoist_friend_constraints(const TokenList& tokens, Rewriter& rewriter) {
  for (const size_t keyword : find_friend_constraints(tokens)) hoist_friend_constraint(tokens, keyword, rewriter);
}

TokenIndices find_friend_constraints(const TokenList& tokens) {
  TokenIndices keywords;
  for (const size_t keyword : find_tokens(tokens, "friend")) {
    // One starts the clause and another the expression.
    const size_t requires_count = find_tokens(tokens, "requires", keyword, find_head_end(tokens, keyword)).size();
    if (requires_count >= 2 && find_template_keyword(tokens, keyword) != kNotFound) keywords.push_back(keyword);
  }
  return keywords;
}

void hoist_concept_lambdas(const TokenList& tokens, Rewriter& rewriter) {
  for (const size_t introducer : find_concept_lambdas(tokens)) hoist_concept_lambda(tokens, introducer, rewriter);
}

TokenIndices find_concept_lambdas(const TokenList& tokens) {
  TokenIndices introducers;
  for (const size_t keyword : find_tokens(tokens, "concept")) {
    for (const auto [first, last] : find_code(tokens, "[]", keyword, find_outside_brackets(tokens, keyword, {";"}))) {
      if (tokens[first - 1] != "operator" && tokens[last + 1].is_one_of({"<", "("})) introducers.push_back(first);
    }
  }
  return introducers;
}

void hoist_assignment_constraints(const TokenList& tokens, Rewriter& rewriter) {
  for (const size_t clause : find_assignment_constraints(tokens)) hoist_assignment_constraint(tokens, clause, rewriter);
}

TokenIndices find_assignment_constraints(const TokenList& tokens) {
  TokenIndices clauses;
  for (const auto [declarator, opening] : find_code(tokens, "operator=(")) {
    const bool takes_rvalue = !find_code(tokens, "&&", opening, find_first_from(tokens, opening, {")"})).empty();
    const TokenIndices keywords =
        find_tokens(tokens, "requires", find_template_keyword(tokens, declarator), declarator);
    if (takes_rvalue && !keywords.empty()) clauses.push_back(keywords.front());
  }
  return clauses;
}

void expand_constrained_auto(const TokenList& tokens, Rewriter& rewriter) {
  for (const size_t placeholder : find_constrained_auto(tokens)) {
    const size_t opening = find_last_before(tokens, placeholder, {"("});
    const size_t specifier = opening - 2;
    const bool is_constructor = tokens[specifier] == "constexpr" && tokens[opening - 1].is_identifier();
    if (!is_constructor || find_template_keyword(tokens, specifier) != kNotFound) continue;
    const std::string constraint = tokens.join_tokens(opening + 1, placeholder - 1);
    // A space may follow a qualifier, which is no part of the constraint.
    if (constraint.contains(' ')) continue;
    rewriter.insert_before(specifier, fmt::format("template<{} __cudahost_auto> ", constraint));
    rewriter.replace_tokens(opening + 1, placeholder, "__cudahost_auto");
  }
}

TokenIndices find_constrained_auto(const TokenList& tokens) {
  TokenIndices placeholders;
  for (const size_t placeholder : find_tokens(tokens, "auto")) {
    if (tokens[placeholder - 1] != ">") continue;
    const size_t opening = find_last_before(tokens, placeholder, {"(", ")", ",", ";", "{", "}"});
    const bool is_lambda = tokens[opening - 1] == "]";
    if (tokens[opening] == "(" && !is_lambda) placeholders.push_back(placeholder);
  }
  return placeholders;
}

void unqualify_specializations(const TokenList& tokens, Rewriter& rewriter) {
  for (const size_t qualifier : find_qualified_specializations(tokens)) {
    // libstdc++'s only namespace of this kind; another qualifier may name a class.
    if (!matches_tokens(tokens, qualifier, {"__detail", "::"})) continue;
    const size_t end = find_head_end(tokens, qualifier);
    if (tokens[end] != ";" || find_directive(tokens, qualifier, end) != end) continue;
    rewriter.insert_before(find_template_keyword(tokens, qualifier), "namespace __detail { ");
    rewriter.replace_tokens(qualifier, qualifier + 1, "");
    rewriter.insert_after(end, " }");
  }
}

TokenIndices find_qualified_specializations(const TokenList& tokens) {
  TokenIndices qualifiers;
  for (const TokenRange specifiers : find_code(tokens, "inline constexpr bool")) {
    const size_t name = specifiers.last + 1;
    const size_t name_end = find_first_from(tokens, name, {"<", "(", "=", ";"});
    if (tokens[name_end] != "<" || find_template_keyword(tokens, name) == kNotFound) continue;
    if (!find_tokens(tokens, "::", name, name_end).empty()) qualifiers.push_back(name);
  }
  return qualifiers;
}

void make_format_scanner_constexpr(const TokenList& tokens, Rewriter& rewriter) {
  for (const TokenRange constructor : find_code(tokens, "consteval _Checking_scanner(")) {
    rewriter.replace_token(constructor.first, "constexpr");
  }
}

TokenIndices find_consteval_format_scanner(const TokenList& tokens) {
  TokenIndices specifiers = find_tokens(tokens, "consteval");
  std::erase_if(specifiers, [&](size_t index) { return !head_contains(tokens, index, "_Checking_scanner("); });
  return specifiers;
}

void simplify_iterator_difference(const TokenList& tokens, Rewriter& rewriter) {
  for (const auto [first, last] : find_code(tokens, "-> decltype(__lhs.base() - __rhs.base())")) {
    const bool is_friend = tokens[find_last_before(tokens, first, {"friend", ";", "}"})] == "friend";
    if (is_friend) rewriter.replace_tokens(first, last, "-> difference_type");
  }
}

TokenIndices find_deduced_iterator_difference(const TokenList& tokens) {
  if (find_code(tokens, "class __normal_iterator").empty()) return {};
  TokenIndices keywords;
  for (const size_t keyword : find_tokens(tokens, "friend")) {
    if (head_contains(tokens, keyword, "operator-") && head_contains(tokens, keyword, "__normal_iterator") &&
        head_contains(tokens, keyword, "decltype")) {
      keywords.push_back(keyword);
    }
  }
  return keywords;
}

void remove_charconv_alias(const TokenList& tokens, Rewriter& rewriter) {
  constexpr std::string_view kSelection = "using type = typename __select<sizeof(_Tp),";
  for (const TokenRange alias : find_code(tokens, "using _UInts =")) {
    const size_t semicolon = find_first_from(tokens, alias.last, {";"});
    if (semicolon == kNotFound) continue;
    for (const TokenRange use : find_code(tokens, fmt::format("{} _UInts>", kSelection), semicolon, semicolon + 2)) {
      rewriter.replace_tokens(alias.first, alias.last, std::string(kSelection));
      rewriter.replace_token(semicolon, "");
      rewriter.replace_tokens(use.first, use.last, ">");
    }
  }
}

TokenIndices find_charconv_alias(const TokenList& tokens) {
  return find_tokens(tokens, "__to_chars_unsigned_type").empty() ? TokenIndices() : find_tokens(tokens, "_UInts");
}

}  // namespace cudahost
