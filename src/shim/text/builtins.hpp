#pragma once

#include "shim/text/capabilities.hpp"
#include "shim/text/rewriter.hpp"

namespace cudahost {

// Defines, at the start of the file, each builtin that the file uses and the front end lacks, and whatever the other
// passes have required. Runs after them.
void supply_builtins(const TokenList& tokens, const CapabilityProbe& probe, Rewriter& rewriter);

// A name for a function that has no device code. It contains the location of token `index`, because the assembler's
// error on an unresolved symbol has none.
std::string format_unresolved_name(std::string_view subject, const TokenList& tokens, size_t index);

}  // namespace cudahost
