#pragma once

#include <optional>
#include <string>
#include <vector>

#include "toolchain/machine.hpp"
#include "toolchain/msvc.hpp"

namespace cudahost {

struct VisualStudio {
  std::string name;  // such as "Visual Studio 2022 BuildTools"
  Version version;
  fs::path root;
  bool preview = false;
  std::vector<Msvc> toolsets;  // the default, then the newest first
  Paths cpp_targets;           // MSBuild's VCTargetsPath directories, the newest first
  std::optional<fs::path> msbuild;
};

// Visual Studio 2010 and later: releases before previews, and then the newest first.
std::vector<VisualStudio> find_visual_vs_instances(const Machine& machine);

}  // namespace cudahost
