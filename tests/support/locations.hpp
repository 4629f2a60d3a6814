#pragma once

#include <string>

#include "base/path.hpp"

namespace cudahost::tests {

fs::path get_repository_root();
fs::path get_cudahost_path();

// The directory that a variable names; empty when it is unset.
fs::path get_directory_variable(const std::string& name);

}  // namespace cudahost::tests
