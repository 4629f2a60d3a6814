#pragma once

#include "base/path.hpp"

namespace cudahost {

// The .vcxproj files that a .sln or .slnx lists. Throws if it lists none, or one that is missing.
Paths read_solution_projects(const fs::path& solution);

}  // namespace cudahost
