#pragma once

#include <map>
#include <string>

#include "base/path.hpp"

namespace cudahost {

// The seconds that Ninja spent on the objects of each CMake target, by target name. Empty for another generator.
std::map<std::string, double> read_ninja_compile_seconds(const fs::path& build_directory);

}  // namespace cudahost
