#pragma once

#include "shim/text/dialect.hpp"
#include "shim/text/rewriter.hpp"

namespace cudahost {

// Translates the GNU keywords that clang's branch of a header uses: __int128, asm statements with operands, and the
// alternative spellings such as __inline__.
void translate_gnu_syntax(const TokenList& tokens, const Dialect& dialect, Rewriter& rewriter);

}  // namespace cudahost
