#include "project/project_tree.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "platform/files.hpp"

namespace cudahost {
namespace {

void add_projects(const fs::path& directory, ProjectTree& tree) {
  std::error_code error;
  for (fs::directory_iterator entry(directory, error), end; !error && entry != end; entry.increment(error)) {
    const std::string name = to_lower_ascii(entry->path().filename().string());
    std::error_code ignored;
    if (name.ends_with(".vcxproj")) {
      tree.projects.push_back(entry->path());
    } else if (name == "directory.build.targets") {
      tree.directory_targets.push_back(entry->path());
    } else if (!name.starts_with('.') && entry->is_directory(ignored) && !is_link(entry->path())) {
      add_projects(entry->path(), tree);
    }
  }
}

}  // namespace

ProjectTree find_projects(const fs::path& directory) {
  ProjectTree tree;
  add_projects(directory, tree);
  std::ranges::sort(tree.projects);
  std::ranges::sort(tree.directory_targets);
  return tree;
}

}  // namespace cudahost
