#pragma once

#include <string_view>

#include "shim/msvc/call.hpp"
#include "shim/text/rewriter.hpp"

// Makes the dialect of nvcc's front end that of a clang-based host.
namespace cudahost {

// The options that every file needs. nvcc passes them on from -Xcudafe, and from its variable CUDAFE_FLAGS.
Strings get_front_end_dialect_options();

// A header that stops the front end where its dialect differs from the one that the host's macros state.
// nvcc fixes the front end's options before it runs the host, so the shim cannot change them.
std::string_view get_dialect_assertions();

// Gives the front end the packing of /Zp or -fpack-struct, of which nvcc tells it nothing.
void apply_default_packing(const TokenList& tokens, const ClCall& call, Rewriter& rewriter);

}  // namespace cudahost
