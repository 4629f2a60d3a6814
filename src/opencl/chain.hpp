#pragma once

#include <string>
#include <vector>

#include "opencl/query.hpp"
#include "opencl/sdk.hpp"

namespace cudahost {

// One prerequisite for building or running an OpenCL program.
struct OpenClLink {
  std::string name;  // "header", "import library", "loader", "registered driver" or "device"
  bool is_satisfied = false;
  std::string detail;  // what was found, or the cause and the next step
};

// The five links, in that order.
std::vector<OpenClLink> check_opencl_chain(const Machine& machine, const OpenClSdk& sdk, const OpenClRuntime& runtime);

std::string format_missing_loader_advice(const Machine& machine);

}  // namespace cudahost
