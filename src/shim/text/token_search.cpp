#include "shim/text/token_search.hpp"

#include <algorithm>

namespace cudahost {

TokenIndices find_tokens(const TokenList& tokens, std::string_view spelling, size_t begin, size_t end) {
  TokenIndices indices;
  end = std::min(end, tokens.size());
  for (size_t index = begin; index < end; ++index) {
    if (tokens[index] == spelling) indices.push_back(index);
  }
  return indices;
}

std::vector<TokenRange> find_code(const TokenList& tokens, std::string_view code, size_t begin, size_t end) {
  const TokenList pattern(code);
  std::vector<TokenRange> ranges;
  for (const size_t first : find_tokens(tokens, pattern[0].text, begin, end)) {
    size_t match_count = 1;
    while (match_count < pattern.size() && tokens[first + match_count] == pattern[match_count].text) ++match_count;
    if (match_count == pattern.size()) ranges.push_back({first, first + match_count - 1});
  }
  return ranges;
}

bool matches_tokens(const TokenList& tokens, size_t index, std::initializer_list<std::string_view> spellings) {
  for (const std::string_view spelling : spellings) {
    if (tokens[index++] != spelling) return false;
  }
  return true;
}

size_t find_first_from(const TokenList& tokens, size_t index, std::initializer_list<std::string_view> spellings) {
  for (; index < tokens.size(); ++index) {
    if (tokens[index].is_one_of(spellings)) return index;
  }
  return TokenList::kNone;
}

size_t find_last_before(const TokenList& tokens, size_t index, std::initializer_list<std::string_view> spellings) {
  for (index = std::min(index, tokens.size()); index > 0; --index) {
    if (tokens[index - 1].is_one_of(spellings)) return index - 1;
  }
  return TokenList::kNone;
}

size_t find_outside_brackets(const TokenList& tokens, size_t index, std::initializer_list<std::string_view> spellings) {
  for (; index < tokens.size(); ++index) {
    if (tokens[index].is_one_of(spellings)) return index;
    if (tokens[index].is_one_of({")", "]", "}"})) break;
    if (tokens[index].is_one_of({"(", "[", "{"})) index = tokens.find_matching_bracket(index);
    if (index == TokenList::kNone) break;
  }
  return TokenList::kNone;
}

}  // namespace cudahost
