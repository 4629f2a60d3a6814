#include "toolchain/wheel_search.hpp"

#include "platform/files.hpp"
#include "platform/process.hpp"

namespace cudahost {
namespace {

void add_wheels_in_site_packages(SearchLocation& wheels, const Paths& directories) {
  for (const fs::path& directory : directories) wheels.add(glob_paths(directory, "nvidia/cu1*"));
}

void add_wheels_in_prefixes(SearchLocation& wheels, const Machine& machine, const Paths& prefixes) {
  const char* pattern = machine.windows ? "Lib/site-packages" : "lib/python*/site-packages";
  for (const fs::path& prefix : prefixes) add_wheels_in_site_packages(wheels, glob_paths(prefix, pattern));
}

fs::path find_python_prefix(const Machine& machine, const fs::path& python) {
  if (machine.windows) return python.parent_path();
  fs::path prefix = python.parent_path().parent_path();
  // pyenv's python3 is a script that selects one of its versions. It is slow, so it runs only if a wheel depends on the
  // result.
  if (glob_paths(prefix, "versions/*/lib/python*/site-packages/nvidia/cu1*/bin/nvcc").empty()) return prefix;
  const Command query{python, {"-I", "-c", "import sys; print(sys.prefix)"}, machine.environment};
  return trim_whitespace(capture_output(query, {.errors_apart = true, .timeout = std::chrono::seconds(30)}).output);
}

}  // namespace

SearchLocation find_active_wheels(const Machine& machine) {
  SearchLocation wheels{"pip wheels"};
  add_wheels_in_site_packages(wheels, machine.environment.get_directories("PYTHONPATH"));
  add_wheels_in_prefixes(wheels, machine,
                         {machine.get_directory("VIRTUAL_ENV"), machine.get_directory("CONDA_PREFIX")});
  if (const auto python = machine.environment.find_program(machine.windows ? "python" : "python3")) {
    add_wheels_in_prefixes(wheels, machine, {find_python_prefix(machine, *python)});
  }
  if (machine.windows) {
    add_wheels_in_site_packages(wheels, glob_paths(machine.get_directory("APPDATA"), "Python/Python*/site-packages"));
  } else {
    add_wheels_in_site_packages(wheels, glob_paths(machine.get_user_directory(), ".local/lib/python*/site-packages"));
    add_wheels_in_site_packages(wheels, glob_paths(machine.root, "usr/local/lib/python*/dist-packages"));
  }
  return wheels;
}

SearchLocation find_inactive_wheels(const Machine& machine) {
  SearchLocation wheels{.name = "pip wheels in inactive environments", .is_active = false};
  add_wheels_in_prefixes(wheels, machine, find_inactive_conda_environments(machine).paths);
  add_wheels_in_prefixes(wheels, machine, glob_paths(machine.get_user_directory(), ".pyenv/versions/*"));
  return wheels;
}

}  // namespace cudahost
