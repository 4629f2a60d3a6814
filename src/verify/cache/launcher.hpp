#pragma once

#include "verify/cache/build_cache.hpp"

// CMake starts nvcc through `cudahost cached-compile -- nvcc …`, which is how its objects reach the cache.
namespace cudahost {

inline constexpr const char* kLauncherCommand = "cached-compile";

// Puts the launcher before the CUDA compiler of any project that CMake configures in this environment.
void enable_cache_launcher(Environment& environment, const BuildCache& cache);

// Runs the compiler's command line or takes its object from the cache, and returns the status.
int run_cached_compile(const Strings& arguments);

// Whether the launcher took this object from the cache.
bool was_restored_from_cache(const fs::path& object);

}  // namespace cudahost
