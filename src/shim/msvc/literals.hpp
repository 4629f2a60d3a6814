#pragma once

#include "shim/text/rewriter.hpp"

namespace cudahost {

// Respells the escape sequences that clang has and MSVC has not, which the front end would read as other characters,
// bytes that are not UTF-8, and long long constants above its range. Returns whether the front end must read the text
// as UTF-8.
bool translate_literals(const TokenList& tokens, Rewriter& rewriter);

}  // namespace cudahost
