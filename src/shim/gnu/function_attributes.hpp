#pragma once

#include "shim/text/dialect.hpp"
#include "shim/text/rewriter.hpp"

namespace cudahost {

// To GCC, `nothrow` is a hint for the optimizer. The front end would also make noexcept(f()) true.
void drop_nothrow_attributes(const TokenList& tokens, Rewriter& rewriter);

// To clang, `noreturn` and `nothrow` are part of a function's type. The front end takes template arguments that differ
// only in those for the same, and may write one back for the other. This reports each `decltype` of such a function
// that is a template argument, directly or through an alias.
void reject_attributed_function_types(const TokenList& tokens, const Dialect& dialect, Rewriter& rewriter);

}  // namespace cudahost
