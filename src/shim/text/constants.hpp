#pragma once

#include "shim/text/rewriter.hpp"

namespace cudahost {

// Respells the constants to which the front end would give another value than the host does: a float that lies halfway
// between two values, a multi-character constant with a byte above 127, and a wide string's piece without a prefix.
void respell_constants(const TokenList& tokens, Rewriter& rewriter);

}  // namespace cudahost
