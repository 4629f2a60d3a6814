#pragma once

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <vector>

#include "base/error.hpp"
#include "platform/boost_process.hpp"
#include "platform/files.hpp"
#include "platform/process.hpp"

namespace cudahost {

inline int decode_wait_status(int status) { return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status); }

// Passes the arguments and environment variables to Boost.Process unchanged.
class StartSettings : public bp::extend::handler {
 public:
  explicit StartSettings(const Command& command)
      : argument_strings_{command.program.string()}, directory_(command.directory) {
    append(argument_strings_, command.arguments);
    for (const auto& [name, value] : command.environment.variables()) assignments_.push_back(name + '=' += value);
    arguments_ = make_pointer_array(argument_strings_);
    variables_ = make_pointer_array(assignments_);
    // An ignored SIGCHLD is inherited, and makes the kernel discard each child's exit status.
    std::signal(SIGCHLD, SIG_DFL);
  }
  StartSettings(const StartSettings&) = delete;
  StartSettings& operator=(const StartSettings&) = delete;
  ~StartSettings() = default;

  template <typename Executor>
  void on_setup(Executor& executor) {
    executor.exe = arguments_.front();
    executor.cmd_line = arguments_.data();
    executor.env = variables_.data();
  }

  template <typename Executor>
  void on_exec_setup(Executor& /*executor*/) const {
    if (!enter_directory()) _exit(127);
  }

  [[noreturn]] void replace_this_process(std::string name) {
    const std::string& program = argument_strings_.front();
    if (!enter_directory()) throw_file_error("enter", directory_, {errno, std::generic_category()});
    arguments_.front() = name.data();
    execve(program.c_str(), arguments_.data(), variables_.data());
    const std::error_code error(errno, std::generic_category());
    if (error == std::errc::no_such_file_or_directory && is_file(program)) {
      throw_input_error("cannot start {}, as its interpreter is missing: check its #! line, which must not end in CRLF",
                        program);
    }
    if (error != std::errc::executable_format_error) throw_file_error("start", program, error);
    constexpr size_t kHeaderSize = 128;
    if (!read_file(program, kHeaderSize).contains('\0')) {
      // As in a shell and in env, a text file without a #! line is a shell script.
      std::string shell = "/bin/sh";
      arguments_.front() = argument_strings_.front().data();
      arguments_.insert(arguments_.begin(), shell.data());
      execve(shell.c_str(), arguments_.data(), variables_.data());
    }
    throw_input_error("cannot start {} ({}): check that it is a program for this system", program, error.message());
  }

  // The child returns only by an exception, which ends it as it would end this process.
  int run_in_foreground(const std::string& name, const std::function<void()>& poll, std::chrono::nanoseconds period) {
    sigset_t signals;
    sigset_t previous_signals;
    sigemptyset(&signals);
    for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM})
      sigaddset(&signals, signal);
    pthread_sigmask(SIG_BLOCK, &signals, &previous_signals);
    const pid_t child = fork();
    if (child <= 0) {
      if (child == 0) prctl(PR_SET_PDEATHSIG, SIGKILL);
      pthread_sigmask(SIG_SETMASK, &previous_signals, nullptr);
      replace_this_process(name);
    }
    int status = 0;
    const timespec timeout{period / std::chrono::seconds(1), (period % std::chrono::seconds(1)).count()};
    // As a container's first process, this one also has to reap orphans.
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) >= 0 && ended != child; poll()) {
      if (ended > 0) continue;
      siginfo_t information{};
      const int signal = sigtimedwait(&signals, &information, &timeout);
      // The terminal's own signals reach the child directly.
      if (signal > 0 && signal != SIGCHLD && information.si_code != SI_KERNEL) kill(child, signal);
    }
    pthread_sigmask(SIG_SETMASK, &previous_signals, nullptr);
    // A shell stops its loop only if the signal ended its own child. The command has already dumped any core.
    if (WIFSIGNALED(status)) {
      prctl(PR_SET_DUMPABLE, 0);
      std::signal(WTERMSIG(status), SIG_DFL);
      std::raise(WTERMSIG(status));
    }
    return decode_wait_status(status);
  }

 private:
  static std::vector<char*> make_pointer_array(Strings& strings) {
    std::vector<char*> pointers;
    for (std::string& text : strings) pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
  }

  [[nodiscard]] bool enter_directory() const { return directory_.empty() || chdir(directory_.c_str()) == 0; }

  Strings argument_strings_;
  Strings assignments_;
  fs::path directory_;
  std::vector<char*> arguments_;
  std::vector<char*> variables_;
};

inline int get_exit_status(const bp::child& child) { return decode_wait_status(child.native_exit_code()); }

}  // namespace cudahost
