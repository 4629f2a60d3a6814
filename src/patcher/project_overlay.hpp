#pragma once

#include <optional>
#include <string_view>

#include "patcher/overlay.hpp"
#include "patcher/projects.hpp"

// The files that `apply --project` writes beside Visual Studio projects. They contain no machine-specific path.
namespace cudahost {

struct ProjectOverlay {
  std::vector<OverlayRule> rules;
  bool opencl = false;
  bool for_old_visual_studio = false;  // before 2017 MSBuild does not read Directory.Build.targets
};

void write_project_overlay(ChangeSet& change_set, const fs::path& directory, const ProjectTree& tree,
                           const ProjectOverlay& overlay);

// Reads the overlay in `directory`, which another user may have committed. The rules have no invocations.
// Empty if `directory` has no overlay that cudahost wrote.
std::optional<ProjectOverlay> read_project_overlay(ChangeSet& change_set, const fs::path& directory);

fs::path get_project_overlay_path(const fs::path& directory);

}  // namespace cudahost
