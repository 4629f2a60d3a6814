#pragma once

#include <array>

#include "platform/process.hpp"

namespace cudahost {

inline constexpr std::array kBuildToolNames{"cmake", "ctest", "ninja", "ninja-build", "make", "gmake", "nmake"};

// What a call of one of kBuildToolNames does, as far as CMake's build directories are concerned.
struct BuildToolCall {
  fs::path cached_directory;    // the configured CMake directory whose cache it uses; empty if there is none
  bool is_cmake_build = false;  // it configures, builds or tests a CMake directory, which may be new
};

bool is_build_tool(const fs::path& program);

// Returns the default value for any other program.
BuildToolCall parse_build_tool_call(const Command& command);

// The resolved `cached_directory` of a running tool, which may or may not have changed to the directory that its
// arguments name. Changes this process's working directory meanwhile.
fs::path find_directory_of_running_tool(const Command& command, bool resolves_presets);

}  // namespace cudahost
