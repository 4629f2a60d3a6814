#pragma once

#include <expected>
#include <map>
#include <string>

#include "base/path.hpp"
#include "platform/environment.hpp"

namespace cudahost {

// What nvcc on Linux runs when its command line has no -ccbin.
struct NvccDefaults {
  fs::path bin_directory;  // of the real nvcc, which the queried one may wrap
  fs::path host_compiler;
};

// Runs `nvcc --dryrun`, ignoring the flags that cudahost itself has put in `environment`. The error is nvcc's message.
// The result is never cached on disk, because a wrapper script may read any file or variable.
std::expected<NvccDefaults, std::string> query_nvcc_defaults(const fs::path& nvcc, Environment environment);

// Runs query_nvcc_defaults once for each nvcc. Every call must pass the same environment.
class NvccQueryCache {
 public:
  const std::expected<NvccDefaults, std::string>& query(const fs::path& nvcc, const Environment& environment);

 private:
  std::map<fs::path, std::expected<NvccDefaults, std::string>> results_;
};

}  // namespace cudahost
