#pragma once

#include <map>
#include <set>

#include "base/path.hpp"

namespace cudahost {

// Notices when any process opens one of the watched files. Only Linux implements it, where this process then gets a
// SIGCHLD, which wakes run_in_foreground and is otherwise ignored.
class OpenWatcher {
 public:
  OpenWatcher() = default;
  OpenWatcher(const OpenWatcher&) = delete;
  OpenWatcher& operator=(const OpenWatcher&) = delete;
  ~OpenWatcher();

  void watch_file(const fs::path& file);
  // Those that were opened since the last call.
  std::set<fs::path> take_opened_files();

 private:
  [[maybe_unused]] int descriptor_ = -1;
  std::map<int, fs::path> files_;  // by watch descriptor
};

}  // namespace cudahost
