#pragma once

#include "shim/text/rewriter.hpp"

namespace cudahost {

// The front end on Windows rejects __attribute__, and passes [[gnu::...]] and [[clang::...]] on without acting on them.
// Each such attribute is dropped, forwarded to the host or translated, as its row in a table says. One without a row is
// an error, and so is a pragma that changes layouts without the front end's knowledge.
void translate_attributes(const TokenList& tokens, Rewriter& rewriter);

}  // namespace cudahost
