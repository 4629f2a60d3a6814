#include "verify/find/source_directory.hpp"

#include <algorithm>

#include "platform/files.hpp"

namespace cudahost {
namespace {

Paths choose_include_directories(const Project& project) {
  const auto is_in_subdirectory = [](const fs::path& source) { return source.has_parent_path(); };
  const auto is_in_include = [](const fs::path& file) { return *file.begin() == "include"; };
  Paths directories;
  if (std::ranges::any_of(project.sources, is_in_subdirectory)) directories.emplace_back(".");
  if (std::ranges::any_of(*project.data_files, is_in_include)) directories.emplace_back("include");
  for (const char* helpers : {"Common", "common/inc"}) {
    if (project.is_in_nvidia_samples && is_file(project.root / helpers / "helper_cuda.h")) {
      directories.push_back((project.root / helpers).lexically_relative(project.directory));
    }
  }
  return directories;
}

// Adds the sources without main() to `project`. A source that another includes is not compiled by itself.
Project add_shared_files(Project project, const UnassignedFiles& files) {
  SourceReferences includes;
  SourceReferences run_time_sources;
  for (const auto& source : files.sources) {
    includes.add(source.path, source.traits.included_sources);
    run_time_sources.add(source.path, source.traits.named_sources);
    project.can_waive = project.can_waive || source.traits.can_waive;
  }
  Paths data_files;
  for (const fs::path& file : files.data_files) data_files.push_back(file.lexically_relative(project.directory));
  for (const auto& source : files.sources) {
    const fs::path relative_path = source.path.lexically_relative(project.directory);
    if (source.traits.defines_main || std::ranges::contains(project.modules, relative_path)) continue;
    const bool is_included = includes.contains(source.path);
    if (is_included || run_time_sources.contains(source.path)) data_files.push_back(relative_path);
    if (is_included) continue;
    project.sources.push_back(relative_path);
    project.estimated_cost = std::max(project.estimated_cost, source.traits.estimated_cost);
  }
  project.data_files = std::make_shared<const Paths>(std::move(data_files));
  project.include_directories = choose_include_directories(project);
  return project;
}

}  // namespace

void UnassignedFiles::add_file(const fs::path& file) {
  if (is_source(file)) {
    sources.push_back({file, scan_source_text(read_source_text(file))});
  } else {
    data_files.push_back(file);
  }
}

void UnassignedFiles::add_files(UnassignedFiles files) {
  std::ranges::move(files.sources, std::back_inserter(sources));
  std::ranges::move(files.data_files, std::back_inserter(data_files));
}

bool UnassignedFiles::has_main() const {
  return std::ranges::any_of(sources, [](const Source& source) { return source.traits.defines_main; });
}

bool UnassignedFiles::uses_cuda() const {
  return std::ranges::any_of(
      sources, [](const Source& source) { return is_cuda_source(source.path) || source.traits.mentions_cuda; });
}

Projects make_source_projects(const Project& base, const UnassignedFiles& files) {
  const Project shared = add_shared_files(base, files);
  Projects projects;
  for (const auto& source : files.sources) {
    const fs::path relative_path = source.path.lexically_relative(base.directory);
    if (!source.traits.defines_main || std::ranges::contains(base.modules, relative_path)) continue;
    Project& project = projects.emplace_back(shared);
    project.path = source.path;
    project.name = source.path.stem().string();
    project.sources.insert(project.sources.begin(), relative_path);
    project.estimated_cost = std::max(project.estimated_cost, source.traits.estimated_cost);
  }
  // A macro or a library may supply main(); if not, the link fails.
  if (projects.empty()) return {shared};
  if (projects.size() == 1) {
    projects.front().path = base.path;
    projects.front().name = base.name;
  }
  return projects;
}

}  // namespace cudahost
