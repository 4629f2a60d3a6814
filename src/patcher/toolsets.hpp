#pragma once

#include <string>

#include "toolchain/host.hpp"

// The Visual Studio toolsets that have a compiler other than MSVC.
namespace cudahost {

// The values of PlatformToolset that select `host`, the most common first. Empty for MSVC.
Strings get_toolset_names(const Host& host);

// MSBuild conditions that are true if the project's toolset selects `host`, or MSVC.
std::string format_toolset_condition(const Host& host);
std::string format_msvc_condition();

}  // namespace cudahost
