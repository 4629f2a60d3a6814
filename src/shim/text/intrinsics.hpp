#pragma once

#include "shim/text/dialect.hpp"
#include "shim/text/rewriter.hpp"

namespace cudahost {

// The host's intrinsics headers define thousands of functions with builtins and types that only the host knows.
// Of those that the rest of the file uses, the front end gets the declarations and the host gets the definitions.
void declare_used_intrinsics(const TokenList& tokens, const Dialect& dialect, Rewriter& rewriter);

}  // namespace cudahost
