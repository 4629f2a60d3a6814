#pragma once

#include <optional>

#include "shim/text/token_search.hpp"

// Finds, without parsing, the extent of an expression and the operators beside it.
namespace cudahost {

// An identifier other than a keyword that an expression may follow.
bool is_operand_name(const Token& token);

// The first token of the postfix expression, such as `rows[index].get<0>().red`, that ends at the token `last`.
size_t find_postfix_expression_start(const TokenList& tokens, size_t last);

// `expression` with the parentheses that only group it, and the comma operators whose last operand it is.
TokenRange include_grouping(const TokenList& tokens, TokenRange expression);

// The assignment, prefix increment or prefix decrement that modifies `target`, and whose result is `target`.
std::optional<TokenRange> find_modification(const TokenList& tokens, TokenRange target);

// Whether an arithmetic, bitwise, relational or conditional operator reads the value of `expression`.
bool is_arithmetic_operand(const TokenList& tokens, TokenRange expression);

// Whether `expression` is a variadic argument of printf, the one variadic function that device code can call.
bool is_printf_argument(const TokenList& tokens, TokenRange expression);

}  // namespace cudahost
