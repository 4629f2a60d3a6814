#pragma once

#include <string>
#include <vector>

#include "base/path.hpp"
#include "platform/environment.hpp"
#include "platform/operating_system.hpp"
#include "platform/registry.hpp"

namespace cudahost {

// Everything that discovery reads. Tests lay out a Windows machine in a directory and describe it here.
struct Machine {
  bool windows = runs_on_windows();
  Environment environment = Environment::current();
  Registry registry = read_registry;
  fs::path root = "/";  // where Linux's /usr and /opt are
  // Discovery runs a compiler or a wrapper of nvcc only if this returns true for it.
  bool (*is_trusted)(const fs::path& program) = [](const fs::path& /*program*/) { return true; };

  [[nodiscard]] std::string get_program_name(const std::string& name) const { return windows ? name + ".exe" : name; }
  [[nodiscard]] fs::path get_directory(const std::string& variable) const { return environment.get(variable); }
  [[nodiscard]] fs::path get_user_directory() const { return get_directory(windows ? "USERPROFILE" : "HOME"); }
};

// A group of paths that discovery searches, under the name that errors and `list` give it.
struct SearchLocation {
  std::string name;
  Paths paths;
  bool is_active = true;  // false for a conda or Python environment that the shell has not activated

  SearchLocation& add(const Paths& more);
};
using SearchLocations = std::vector<SearchLocation>;

std::string join_location_names(const SearchLocations& locations);

// The environment that CONDA_PREFIX names, if any.
SearchLocation find_active_conda_environment(const Machine& machine);
// The others that conda, mamba and micromamba have recorded.
SearchLocation find_inactive_conda_environments(const Machine& machine);

// The value of every variable whose name starts with `prefix`, in reverse order of name, which puts newer versions
// first.
Paths find_directories_in_variables(const Machine& machine, const std::string& prefix);

Paths sort_newest_first(Paths paths);

}  // namespace cudahost
