#pragma once

#include <windows.h>

#include <array>
#include <csignal>

#include "platform/boost_process.hpp"

namespace cudahost {

inline constexpr std::array kInterruptingSignals{SIGINT, SIGTERM, SIGBREAK};

// A child and its descendants, as a job object. Windows terminates the job if this process exits first.
class ProcessGroup : public bp::extend::handler {
 public:
  explicit ProcessGroup(bool tracked) : job_(tracked ? CreateJobObjectW(nullptr, nullptr) : nullptr) {
    // The second flag keeps a crash from waiting at a dialog. The third lets a compiler cache detach its server.
    set_limits(JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION |
               JOB_OBJECT_LIMIT_BREAKAWAY_OK);
  }
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  ~ProcessGroup() {
    set_limits(0);
    if (job_ != nullptr) CloseHandle(job_);
  }

  template <typename Executor>
  void on_setup(Executor& executor) const {
    if (job_ != nullptr) executor.creation_flags |= CREATE_SUSPENDED;
  }

  template <typename Executor>
  void on_success(Executor& executor) const {
    if (job_ == nullptr) return;
    AssignProcessToJobObject(job_, executor.proc_info.hProcess);
    ResumeThread(executor.proc_info.hThread);
  }

  void kill() const {
    if (job_ != nullptr) TerminateJobObject(job_, 1);
  }

 private:
  void set_limits(DWORD flags) const {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = flags;
    if (job_ != nullptr) SetInformationJobObject(job_, JobObjectExtendedLimitInformation, &limits, sizeof limits);
  }

  HANDLE job_;
};

}  // namespace cudahost
