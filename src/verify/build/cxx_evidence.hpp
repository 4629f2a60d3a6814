#pragma once

#include "verify/build/build_settings.hpp"
#include "verify/built_sample.hpp"

// Which compiler a build system used for its C and C++ files. Each result is empty without --also-cxx.
namespace cudahost {

// The C and C++ sources among `files` that the host must compile.
Paths select_host_cxx_sources(const TreeBuildSettings& settings, Paths files);

// The objects among `files` that are named after one of `sources`, from select_host_cxx_sources.
BuiltObjects read_cxx_objects(const Paths& files, const Paths& sources);

// For a recipe that compiles and links in one command, and so leaves no object: an entry for each compiler, other than
// CC and CXX, that `commands` run on a source. Its signature is read from an object that it compiles in `directory`.
BuiltObjects probe_cxx_compilers(const TreeBuildSettings& settings, std::string_view commands,
                                 const fs::path& directory);

}  // namespace cudahost
