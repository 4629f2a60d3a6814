#pragma once

#include <string>
#include <vector>

#include "base/version.hpp"
#include "project/project_tree.hpp"
#include "project/xml_file.hpp"
#include "transaction/change_set.hpp"

namespace cudahost {

// An Import of NVIDIA's "CUDA X.Y.props" or ".targets".
struct CudaImport {
  Version version;
  size_t offset;     // of `name` in the project's text
  std::string name;  // the file's name as the project spells it
};
std::vector<CudaImport> find_cuda_imports(const XmlFile& project);

// Whether the project may use CUDA, without parsing it.
bool mentions_cuda(const fs::path& project);

// Points imports of a toolkit that is not `installed` at `requested`. Returns the projects that it changed.
Paths retarget_projects(ChangeSet& change_set, const Paths& projects, const std::vector<Version>& installed,
                        const Version& requested);

}  // namespace cudahost
