#pragma once

#include <map>
#include <set>
#include <string>

#include "base/path.hpp"
#include "base/text.hpp"
#include "project/source_includes.hpp"

namespace cudahost {

// How one target of a CMake build directory compiles. A language that it does not use has no flags.
struct CMakeTargetFlags {
  std::map<Strings, SourceGroups> cuda_sources;  // by their flags, as a source may have its own options
  std::set<Strings> cxx_flag_lists;
};

// By name; empty if CMake generated no build system. Uses the File API's reply if there is one. Requesting one would
// write into the user's directory, so otherwise it reads the files of the Ninja and Makefile generators.
std::map<std::string, CMakeTargetFlags> read_cmake_target_flags(const fs::path& build_directory);

}  // namespace cudahost
