#include "support/locations.hpp"

#include "platform/environment.hpp"

namespace cudahost::tests {

fs::path get_repository_root() { return CUDAHOST_REPOSITORY; }

fs::path get_cudahost_path() { return CUDAHOST_PROGRAM; }

fs::path get_directory_variable(const std::string& name) {
  const fs::path directory = Environment::current().get(name);
  return directory.empty() ? directory : normalize_path(directory);
}

}  // namespace cudahost::tests
