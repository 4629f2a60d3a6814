#pragma once

#include <string>
#include <vector>

#include "opencl/chain.hpp"

namespace cudahost {

// What `opencl` shows.
struct OpenClReport {
  OpenClRuntime runtime;
  std::vector<OpenClLink> chain;
  bool is_working = false;  // every link of the chain is satisfied
};

// Checks the SDK that a launch with `cuda`, the value of --cuda, would use.
OpenClReport inspect_opencl(const std::string& cuda);

}  // namespace cudahost
