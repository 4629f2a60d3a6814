#pragma once

#include "base/path.hpp"

namespace cudahost {

// The MSBuild files in and below a directory, sorted. Hidden directories and links are left out.
struct ProjectTree {
  Paths projects;           // .vcxproj
  Paths directory_targets;  // Directory.Build.targets
};
ProjectTree find_projects(const fs::path& directory);

}  // namespace cudahost
