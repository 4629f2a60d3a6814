#pragma once

#include <optional>

#include "shim/text/token_search.hpp"

// Finds, without parsing, the declaration that an attribute belongs to. An ambiguous case gives std::nullopt.
namespace cudahost {

// The index of the > that closes the < at `index`; kNone when the statement has none.
size_t find_closing_angle(const TokenList& tokens, size_t index);

// The last token of the __attribute__((...)), __declspec(...), alignas(...) or [[...]] that starts at `index`.
std::optional<size_t> find_attribute_end(const TokenList& tokens, size_t index);

// The token before `index` that is no part of an attribute.
size_t find_previous_token(const TokenList& tokens, size_t index);
// The token at or after `index` that is no part of an attribute.
size_t skip_attributes(const TokenList& tokens, size_t index);

// Skips what must precede the attributes of a declaration. Returns nothing for an explicit instantiation.
std::optional<size_t> skip_declaration_prefix(const TokenList& tokens, size_t index);

// The token before which a [[...]] applies to the one entity that the attribute at `index` applies to.
std::optional<size_t> find_declaration_start(const TokenList& tokens, size_t index);

// The `struct`, `class`, `union` or `enum` of the type that the attribute at `index` applies to.
std::optional<size_t> find_class_key(const TokenList& tokens, size_t index);

// The first token of the statement or member declaration that contains the token at `index`.
size_t find_statement_start(const TokenList& tokens, size_t index);

}  // namespace cudahost
