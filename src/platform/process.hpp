#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>

#include "base/path.hpp"
#include "base/text.hpp"
#include "platform/environment.hpp"

namespace cudahost {

struct Command {
  fs::path program;  // PATH is not searched
  Strings arguments;
  Environment environment = Environment::current();
  fs::path directory;  // empty for the working directory

  [[nodiscard]] std::string line() const;
};

// When a command's descendant processes are killed.
enum class DescendantPolicy : std::uint8_t {
  never_kill,
  kill_on_abort,  // on a timeout or an interrupt; a compiler's server may outlive a normal exit
  always_kill,
};

struct CaptureOptions {
  bool errors_apart = false;  // if false, standard error is merged into the output
  std::optional<std::chrono::seconds> timeout;
  size_t max_bytes = std::string::npos;  // for each stream; beyond it, the middle is omitted
  DescendantPolicy descendants = DescendantPolicy::never_kill;
};

struct ProcessResult {
  int status = 0;  // 128 + N after signal N
  std::string output;
  std::string errors;
  bool timed_out = false;
};

// Runs the command with empty standard input and captures its output. Thread-safe.
ProcessResult capture_output(const Command& command, const CaptureOptions& options = {});

// Runs `write` while no child is spawned. A child would inherit the open file, which could then not be executed.
void run_with_spawn_lock(const std::function<void()>& write);

struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("interrupted") {}
};

// During its lifetime, Ctrl-C and SIGTERM make capture_output kill its command and throw Interrupted.
class InterruptGuard {
 public:
  InterruptGuard();
  ~InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;

  static void throw_if_interrupted();

 private:
  std::vector<void (*)(int)> previous_handlers_;
};

// Runs the command with this process's standard streams, and returns its exit status.
int run(const Command& command);

// The same, but on Linux the command replaces this process. The caller must exit with the returned status.
int exec_process(const Command& command);

}  // namespace cudahost
