#include "project/build.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "choice/entries.hpp"
#include "platform/files.hpp"
#include "project/project_tree.hpp"
#include "project/solution.hpp"
#include "project/source_includes.hpp"

namespace cudahost {
namespace {

// CMake keeps the projects of its own compiler checks in CMakeFiles.
Paths find_user_projects(const fs::path& directory) {
  Paths projects = find_projects(directory).projects;
  std::erase_if(projects, [&](const fs::path& project) {
    return ("/" + project.lexically_relative(directory).generic_string()).contains("/CMakeFiles/");
  });
  return projects;
}

}  // namespace

std::vector<Build> read_builds(const fs::path& path, Inventory& inventory) {
  if (path.filename() == "CMakeCache.txt" && is_file(path)) return read_builds(path.parent_path(), inventory);
  const std::string extension = to_lower_ascii(path.extension().string());
  Paths projects{path};
  fs::path solution_directory;
  if (directory_exists(path)) {
    projects = find_user_projects(path);
    if (projects.empty() && is_cmake_build_directory(path)) return read_cmake_builds(path, inventory.machine());
    if (projects.empty()) {
      throw_input_error("{} has no CMakeCache.txt and no .vcxproj: name {}", path,
                        is_file(path / "CMakeLists.txt") ? "the build directory that CMake has configured"
                                                         : "a solution, a project or a CMake build directory");
    }
  } else if (!is_file(path)) {
    throw_input_error("there is no file or directory {}: name a solution, a project or a CMake build directory", path);
  } else if (extension == ".sln" || extension == ".slnx") {
    projects = read_solution_projects(path);
    solution_directory = path.parent_path();
  } else if (extension != ".vcxproj") {
    throw_input_error(
        "{} is no .sln, .slnx or .vcxproj: name one of those or a CMake build directory, or give a log to `cudahost "
        "explain`",
        path);
  }
  std::vector<Build> builds;
  IncludeScanner scanner;
  for (const fs::path& project : projects) {
    std::ranges::move(read_vcxproj(project, solution_directory, inventory, scanner), std::back_inserter(builds));
  }
  return builds;
}

ChoiceEntry get_build_toolkit_entry(const Build& build) {
  return {"CMAKE_CUDA_COMPILER", {Tier::build_system}, make_choice_value(build.cuda_compiler.path.string(), "")};
}

ChoiceEntries get_build_host_entries(const Build& build) {
  ChoiceEntries entries;
  if (const fs::path& host = build.cuda_compiler.host_compiler; !host.empty())
    entries.push_back({"CMAKE_CUDA_HOST_COMPILER", {Tier::build_system}, {.host = host.string()}});
  append(entries, make_ccbin_entries("the project's flags", Tier::build_flags, build.nvcc_flags));
  return entries;
}

Strings describe_unevaluated_constructs(const std::vector<Build>& builds) {
  constexpr size_t kMaxLineCount = 10;
  std::set<UnevaluatedConstruct> constructs;
  for (const Build& build : builds) constructs.insert(build.unevaluated.begin(), build.unevaluated.end());
  Strings lines;
  for (const auto& [file, line, description] : constructs)
    lines.push_back(fmt::format("{}:{}: {}", file, line, description));
  if (lines.size() > kMaxLineCount) {
    lines.resize(kMaxLineCount);
    lines.emplace_back("further constructs, which are not listed");
  }
  return lines;
}

}  // namespace cudahost
