#pragma once

#include "shim/text/rewriter.hpp"

namespace cudahost {

// clang's preprocessor does not count the line ends inside a raw string, and prints as many again after it.
// Removes those, so that later lines keep their numbers.
void remove_lines_after_raw_strings(const TokenList& tokens, Rewriter& rewriter);

}  // namespace cudahost
