#include "toolchain/probe_cache.hpp"

#include "base/hash.hpp"
#include "platform/file_writing.hpp"
#include "platform/files.hpp"
#include "platform/this_process.hpp"

namespace cudahost {

std::string ProbeCache::get_or_compute(const std::string& cache_key, const Paths& files,
                                       const std::function<std::string()>& run_probe) {
  // Another release of cudahost may run a different probe under the same key.
  std::string identity = cache_key + '\n' + get_file_stamp(get_executable_path());
  for (const fs::path& file : files) identity += fmt::format("\n{}\n{}", file, get_file_stamp(file));
  const std::string key = hash_bytes(identity);
  if (const std::scoped_lock lock(mutex_); unsaved_.contains(key)) return unsaved_.at(key);
  if (!directory_.empty() && is_file(directory_ / key)) return read_file(directory_ / key);

  std::string result = run_probe();
  const std::scoped_lock lock(mutex_);
  if (!result.empty()) unsaved_.emplace(key, result);
  return result;
}

void ProbeCache::save() {
  if (directory_.empty()) return;
  const std::scoped_lock lock(mutex_);
  for (const auto& [key, result] : unsaved_) save_cache_file(directory_ / key, result);
  unsaved_.clear();
}

}  // namespace cudahost
