#pragma once

#include "shim/text/rewriter.hpp"

namespace cudahost {

// A template may say `using ::name;` of a function that does not exist, and the MSVC-compatible compilers accept it
// until the template is instantiated. Outside its permissive mode the front end does not, so this declares a function
// of that name that no call can select.
void declare_missing_global_functions(const TokenList& tokens, Rewriter& rewriter);

}  // namespace cudahost
