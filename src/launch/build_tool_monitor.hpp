#pragma once

#include <set>

#include "platform/process_list.hpp"

namespace cudahost {

// A running process of one of kBuildToolNames that uses a configured CMake directory.
struct RunningBuild {
  fs::path directory;
  Environment environment;
  bool is_descendant = false;  // of this process
};

// Finds such processes in the machine's process list, however they were started.
class BuildToolMonitor {
 public:
  // Reports each process once. Those that are older than this object are read only if `includes_older_processes`.
  std::vector<RunningBuild> take_new_builds(bool includes_older_processes);

 private:
  std::set<ProcessId> older_process_ids_ = list_process_ids();
  std::set<ProcessId> reported_process_ids_;
};

}  // namespace cudahost
