#pragma once

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <set>
#include <string>

#include "base/text.hpp"
#include "platform/boost_process.hpp"
#include "platform/files.hpp"

namespace cudahost {

inline constexpr std::array kInterruptingSignals{SIGINT, SIGTERM, SIGHUP};

// A child and its descendants. A POSIX process group is insufficient: Ninja starts each compiler in a new one.
class ProcessGroup : public bp::extend::handler {
 public:
  explicit ProcessGroup(bool tracked) : tracked_(tracked) {}

  template <typename Executor>
  void on_exec_setup(Executor& /*executor*/) const {
    if (!tracked_) return;
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
  }

  template <typename Executor>
  void on_success(Executor& executor) {
    leader_ = executor.pid;
  }

  void kill() const {
    if (!tracked_) return;
    // All are stopped first, so that none spawns a process or is reparented during the search.
    std::set<pid_t> members;
    while (stop_more_members(members)) {
    }
    for (const pid_t member : members) ::kill(member, SIGKILL);
  }

 private:
  // Stops the processes in the leader's session, and the children of `members`. Returns whether it found a new one.
  bool stop_more_members(std::set<pid_t>& members) const {
    const size_t previous_count = members.size();
    for (const fs::path& entry : list_directory("/proc")) {
      const auto process = static_cast<pid_t>(std::strtol(entry.filename().c_str(), nullptr, 10));
      if (process <= 0 || members.contains(process)) continue;
      if (getsid(process) == leader_ || (!members.empty() && members.contains(read_parent_pid(entry)))) {
        ::kill(process, SIGSTOP);
        members.insert(process);
      }
    }
    return members.size() > previous_count;
  }

  static pid_t read_parent_pid(const fs::path& entry) {
    std::array<char, 512> status{};
    const int file = open((entry / "status").c_str(), O_RDONLY | O_CLOEXEC);
    const bool readable = read(file, status.data(), status.size() - 1) > 0;
    close(file);
    const std::string parent(extract_between(status.data(), "\nPPid:", "\n"));
    return readable ? static_cast<pid_t>(std::strtol(parent.c_str(), nullptr, 10)) : 0;
  }

  bool tracked_;
  pid_t leader_ = -2;
};

}  // namespace cudahost
