#pragma once

#include <functional>
#include <string>

#include "toolchain/probe_cache.hpp"

namespace cudahost {

struct ProbeResult {
  std::string text;
  Paths dependencies;  // files, and directories whose list of entries matters
};

// Caches the result of `run_probe` under `cache_key` until a path in `files` or in the result's `dependencies` changes.
std::string get_or_compute_with_dependencies(ProbeCache& cache, const std::string& cache_key, const Paths& files,
                                             const std::function<ProbeResult()>& run_probe);

}  // namespace cudahost
