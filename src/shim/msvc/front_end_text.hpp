#pragma once

#include "platform/process.hpp"
#include "shim/msvc/call.hpp"
#include "shim/msvc/settings.hpp"
#include "shim/text/translation.hpp"

namespace cudahost {

// Runs the passes of the repairs in `settings` over a clang-based host's preprocessed text.
// `host` has no arguments, and `toolset` is the MSVC that the front end emulates.
Translation translate_clang_cl_output(std::string preprocessed, const MsvcShimSettings& settings, const ClCall& call,
                                      const Command& host, const fs::path& toolset);

}  // namespace cudahost
