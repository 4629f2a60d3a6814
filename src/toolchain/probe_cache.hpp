#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>

#include "base/path.hpp"

namespace cudahost {

// Results of compiler runs. Nothing is written before save(), so a command that fails on its input writes no file.
class ProbeCache {
 public:
  // With no `directory`, results last for this process only.
  explicit ProbeCache(fs::path directory = {}) : directory_(std::move(directory)) {}

  // Caches the result of `run_probe` under `cache_key` until one of `files` changes, unless it is empty. Thread-safe.
  std::string get_or_compute(const std::string& cache_key, const Paths& files,
                             const std::function<std::string()>& run_probe);
  void save();

 private:
  fs::path directory_;
  std::mutex mutex_;
  std::map<std::string, std::string> unsaved_;
};

}  // namespace cudahost
