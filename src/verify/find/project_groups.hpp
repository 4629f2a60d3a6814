#pragma once

#include "toolchain/inventory.hpp"
#include "verify/find/project.hpp"
#include "verify/selection.hpp"

namespace cudahost {

// Projects by the way that they are built.
struct ProjectGroups {
  Projects skipped;
  Projects sources;             // the most expensive first, since one that started last would leave processors idle
  std::vector<Projects> trees;  // the projects of each share one copy of their tree

  [[nodiscard]] size_t count_projects() const;
};

// Keeps every project with independent programs: those are selected once its build system has listed them.
Projects select_projects(Projects projects, const SampleSelection& selection);

// Also gives each OpenCL sample the flags of an SDK, or skips it if there is none.
ProjectGroups group_projects(Inventory& inventory, const Toolkit& toolkit, Projects projects);

}  // namespace cudahost
