#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "shim/text/tokens.hpp"

// Searches in a TokenList. A search that fails returns TokenList::kNone, which is greater than every index.
namespace cudahost {

using TokenIndices = std::vector<size_t>;

// Includes both ends.
struct TokenRange {
  size_t first = 0;
  size_t last = 0;
};

// The indices in [`begin`, `end`) of the tokens that are `spelling`.
TokenIndices find_tokens(const TokenList& tokens, std::string_view spelling, size_t begin = 0,
                         size_t end = TokenList::kNone);

// Each range that starts in [`begin`, `end`) and has the same tokens as `code`, with any white space and comments.
std::vector<TokenRange> find_code(const TokenList& tokens, std::string_view code, size_t begin = 0,
                                  size_t end = TokenList::kNone);

// Whether `spellings` are the consecutive tokens that start at `index`.
bool matches_tokens(const TokenList& tokens, size_t index, std::initializer_list<std::string_view> spellings);

// The first token at or after `index` that is one of `spellings`.
size_t find_first_from(const TokenList& tokens, size_t index, std::initializer_list<std::string_view> spellings);
// The last token before `index` that is one of `spellings`.
size_t find_last_before(const TokenList& tokens, size_t index, std::initializer_list<std::string_view> spellings);

// As find_first_from, but skips bracketed groups and fails at the end of the group that encloses `index`.
size_t find_outside_brackets(const TokenList& tokens, size_t index, std::initializer_list<std::string_view> spellings);

}  // namespace cudahost
