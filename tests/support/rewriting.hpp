#pragma once

#include <string>
#include <string_view>

#include "shim/text/rewriter.hpp"
#include "support/test_directory.hpp"

namespace cudahost::tests {

// The text after one pass, or that pass's errors when it reports any.
template <typename Pass>
std::string rewrite(std::string_view text, Pass pass) {
  const TokenList tokens(text);
  Rewriter rewriter(tokens);
  pass(tokens, rewriter);
  return rewriter.get_errors().empty() ? rewriter.apply_edits() : join_strings(rewriter.get_errors(), "\n");
}

inline Strings get_spellings(std::string_view text) {
  const TokenList tokens(text);
  Strings spellings;
  for (size_t index = 0; index < tokens.size(); ++index) spellings.emplace_back(tokens[index].text);
  return spellings;
}

// The tokens of `text`, separated by single spaces, so that a test does not depend on spacing.
inline std::string normalize_spacing(std::string_view text) { return join_strings(get_spellings(text), " "); }

}  // namespace cudahost::tests
