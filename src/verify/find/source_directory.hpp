#pragma once

#include "verify/find/project.hpp"
#include "verify/find/source_file.hpp"

namespace cudahost {

// The files of a directory without a build system, and those of its subdirectories that have no project of their own.
struct UnassignedFiles {
  struct Source {
    fs::path path;
    SourceTraits traits;
  };
  std::vector<Source> sources;
  Paths data_files;

  void add_file(const fs::path& file);
  void add_files(UnassignedFiles files);
  [[nodiscard]] bool has_main() const;
  [[nodiscard]] bool uses_cuda() const;
};

// One project for each source that defines main(), linked with the sources that do not.
// `base` has the directory and the settings that they share.
Projects make_source_projects(const Project& base, const UnassignedFiles& files);

}  // namespace cudahost
