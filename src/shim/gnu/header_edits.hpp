#pragma once

#include "shim/text/rewriter.hpp"
#include "shim/text/token_search.hpp"

// Edits of libstdc++'s headers before preprocessing. Every line keeps its number. Each edit has a search for its
// construct, which accepts more forms than the edit rewrites; its postcondition is that this search finds nothing.
namespace cudahost {

// Makes each `static constexpr … operator()(…)` in a header a const member function.
void remove_static_calls(const TokenList& tokens, Rewriter& rewriter);
TokenIndices find_static_calls(const TokenList& tokens);

// Moves each requires-expression that constrains a friend template into a member variable template.
void hoist_friend_constraints(const TokenList& tokens, Rewriter& rewriter);
TokenIndices find_friend_constraints(const TokenList& tokens);

// Replaces each empty generic lambda that a concept calls with a function template that has its parameters.
void hoist_concept_lambdas(const TokenList& tokens, Rewriter& rewriter);
TokenIndices find_concept_lambdas(const TokenList& tokens);

// Moves the requires-clause of each assignment operator template that takes an rvalue to a function template, whose
// call then gives the operator its return type. A trailing clause would not do: nvcc ignores it for implicit members.
void hoist_assignment_constraints(const TokenList& tokens, Rewriter& rewriter);
TokenIndices find_assignment_constraints(const TokenList& tokens);

// Declares a template parameter for each constructor's first parameter of the form `Concept<…> auto`.
void expand_constrained_auto(const TokenList& tokens, Rewriter& rewriter);
TokenIndices find_constrained_auto(const TokenList& tokens);

// Puts each specialization of a bool variable template that has a qualified name inside that namespace.
void unqualify_specializations(const TokenList& tokens, Rewriter& rewriter);
TokenIndices find_qualified_specializations(const TokenList& tokens);

// Makes the constructor of <format>'s checking scanner constexpr. Its only caller is consteval.
void make_format_scanner_constexpr(const TokenList& tokens, Rewriter& rewriter);
TokenIndices find_consteval_format_scanner(const TokenList& tokens);

// Spells out the type of the difference of two iterators of a vector or a string.
void simplify_iterator_difference(const TokenList& tokens, Rewriter& rewriter);
TokenIndices find_deduced_iterator_difference(const TokenList& tokens);

// Writes the list of types in <charconv>'s __to_chars_unsigned_type where its alias was used.
void remove_charconv_alias(const TokenList& tokens, Rewriter& rewriter);
TokenIndices find_charconv_alias(const TokenList& tokens);

}  // namespace cudahost
