#pragma once

#include "platform/process.hpp"
#include "shim/gnu/gnu_settings.hpp"

// The two steps in which the shim changes the text between the host and nvcc's front end.
namespace cudahost {

// Runs `preprocess`, and translates its output for the front end. Returns the status for nvcc.
// `older_standard` is the -std option that the shim added to `preprocess` in place of the host's default, or empty.
int preprocess_for_front_end(const Command& preprocess, const GnuSettings& settings, const std::string& older_standard);

// Rewrites nvcc's generated source and its launch stubs in place, for the host to compile.
void translate_for_host(const fs::path& generated_source, const Strings& arguments);

}  // namespace cudahost
