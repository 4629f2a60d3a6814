#pragma once

#include <string>

#include "opencl/sdk.hpp"
#include "patcher/overlay.hpp"

// The part of an overlay that gives C and C++ projects OpenCL. msbuild/opencl.targets reads what it sets.
namespace cudahost {

std::string format_opencl_overlay(Rank rank, const OpenClSdk& sdk);

// A project's overlay contains no SDK path. It imports the binding file from the building user's CUDAHOST_HOME.
std::string format_opencl_project_overlay();
fs::path get_opencl_binding_path();
std::string format_opencl_binding_file(const OpenClSdk& sdk);

}  // namespace cudahost
