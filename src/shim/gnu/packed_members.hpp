#pragma once

#include "shim/text/rewriter.hpp"

namespace cudahost {

// `#pragma pack` also limits the alignment that a member requests with `alignas` or `aligned`. The front end lets the
// request win, so this writes the limit into each request. It is for the device pass alone, as GCC binds no reference
// to the packed member that results.
void limit_packed_alignments(const TokenList& tokens, Rewriter& rewriter);

}  // namespace cudahost
