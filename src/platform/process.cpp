#include "platform/process.hpp"

#include <array>
#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/nowide/convert.hpp>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <ranges>
#include <thread>

#include "base/error.hpp"
#include "base/quoting.hpp"
#include "platform/boost_process.hpp"
#include "platform/process_name.hpp"

#ifdef _WIN32
#include "platform/process_group_win32.hpp"
#include "platform/process_start_win32.hpp"
#else
#include "platform/process_group_posix.hpp"
#include "platform/process_start_posix.hpp"
#endif

namespace cudahost {
namespace {

using namespace std::chrono_literals;

template <typename... Streams>
bp::child start_child(const Command& command, Streams&&... streams) {
  try {
    return bp::child(StartSettings(command), std::forward<Streams>(streams)...);
  } catch (const bp::process_error& error) {
    throw_input_error("cannot start {} ({}): check that it is a program for this system", command.program,
                      trim_whitespace(error.code().message()));
  }
}

class PipeReader {
 public:
  PipeReader(boost::asio::io_context& context, size_t max_bytes) : pipe_(context), half_limit_(max_bytes / 2) {}
  bp::async_pipe& pipe() { return pipe_; }

  void read_to_end() {
    pipe_.async_read_some(boost::asio::buffer(block_), [this](const boost::system::error_code& error, size_t size) {
      text_.append(block_.data(), size);
      if (text_.size() / 3 > half_limit_) truncate_middle();
      if (!error) read_to_end();
    });
  }

  std::string take_text() {
    truncate_middle();
    if (omitted_bytes_ > 0) text_.insert(half_limit_, fmt::format("\n[{} bytes left out]\n", omitted_bytes_));
    return std::move(text_);
  }

 private:
  void truncate_middle() {
    if (text_.size() <= 2 * half_limit_) return;
    omitted_bytes_ += text_.size() - (2 * half_limit_);
    text_.erase(half_limit_, text_.size() - (2 * half_limit_));
  }

  bp::async_pipe pipe_;
  size_t half_limit_;
  std::uint64_t omitted_bytes_ = 0;
  std::string text_;
  std::array<char, 65536> block_{};
};

// Held while spawning, so that a child of another thread does not inherit these pipes and keep them open.
std::mutex spawn_mutex;
std::atomic<bool> interrupt_received = false;

void handle_interrupt(int signal) {
  interrupt_received = true;
  std::signal(signal, handle_interrupt);  // Windows resets it
}

// Reads the pipes until the child exits. Returns false on a timeout or an interrupt.
bool wait_for_exit(bp::child& child, boost::asio::io_context& context, const CaptureOptions& options) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = options.timeout ? Clock::now() + *options.timeout : Clock::time_point::max();
  for (auto delay = 20us; child.running();) {
    if (interrupt_received || Clock::now() > deadline) return false;
    if (context.stopped()) {
      // The pipes close shortly before the child exits, or much earlier if it closes them itself.
      std::this_thread::sleep_for(delay);
      delay = std::min<std::chrono::microseconds>(delay * 2, 50ms);
    } else {
      context.run_one_for(100ms);
    }
  }
  return true;
}

// A server that the child started, as cl.exe does, keeps the pipes open and may continue to write.
void drain_pipes(boost::asio::io_context& context) {
  const auto deadline = std::chrono::steady_clock::now() + 2s;
  while (context.run_one_for(100ms) > 0 && std::chrono::steady_clock::now() < deadline) {
  }
}

}  // namespace

std::string Command::line() const {
  Strings argv{program.string()};
  append(argv, arguments);
  return format_command_line(argv);
}

ProcessResult capture_output(const Command& command, const CaptureOptions& options) {
  InterruptGuard::throw_if_interrupted();
  boost::asio::io_context context;
  ProcessGroup process_group(options.descendants != DescendantPolicy::never_kill);

  std::unique_lock lock(spawn_mutex);
  PipeReader output(context, options.max_bytes);
  std::optional<PipeReader> errors;
  if (options.errors_apart) errors.emplace(context, options.max_bytes);
  auto no_input = bp::std_in < bp::null;
  bp::child child =
      errors ? start_child(command, process_group, no_input, bp::std_out > output.pipe(), bp::std_err > errors->pipe())
             : start_child(command, process_group, no_input, (bp::std_out & bp::std_err) > output.pipe());
  lock.unlock();

  output.read_to_end();
  if (errors) errors->read_to_end();
  const bool has_exited = wait_for_exit(child, context, options);
  if (!has_exited || options.descendants == DescendantPolicy::always_kill) process_group.kill();
  if (!has_exited) {
    std::error_code ignored;
    child.terminate(ignored);
  }
  InterruptGuard::throw_if_interrupted();
  drain_pipes(context);
  return {has_exited ? get_exit_status(child) : 1, output.take_text(), errors ? errors->take_text() : "", !has_exited};
}

void run_with_spawn_lock(const std::function<void()>& write) {
  const std::scoped_lock lock(spawn_mutex);
  write();
}

InterruptGuard::InterruptGuard() {
  for (const int signal : kInterruptingSignals) {
    previous_handlers_.push_back(std::signal(signal, handle_interrupt));
    // SIGHUP stays ignored under nohup.
    if (signal == kInterruptingSignals.back() && previous_handlers_.back() == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

InterruptGuard::~InterruptGuard() {
  for (const auto& [signal, handler] : std::views::zip(kInterruptingSignals, previous_handlers_)) {
    std::signal(signal, handler);
  }
  interrupt_received = false;
}

void InterruptGuard::throw_if_interrupted() {
  if (interrupt_received) throw Interrupted();
}

int run(const Command& command) {
  std::fflush(nullptr);
  bp::child child = start_child(command);
  child.wait();
  return get_exit_status(child);
}

int exec_process(const Command& command) { return exec_process_as(command, command.program.string()); }

int exec_process_as(const Command& command, const std::string& name) {
#ifdef _WIN32
  return run_in_foreground(command, name, [] {}, std::chrono::hours(1));
#else
  std::fflush(nullptr);
  StartSettings(command).replace_this_process(name);
#endif
}

int run_in_foreground(const Command& command, [[maybe_unused]] const std::string& name,
                      const std::function<void()>& poll, std::chrono::milliseconds period) {
  std::fflush(nullptr);
#ifdef _WIN32
  // Ctrl-C reaches every process of the console. The command gets to handle it, and what outlives the command is
  // killed.
  const InterruptGuard interrupt_guard;
  ProcessGroup process_group(true);
  bp::child child = start_child(command, process_group);
  while (WaitForSingleObject(child.native_handle(), static_cast<DWORD>(period.count())) == WAIT_TIMEOUT) poll();
  child.wait();
  if (interrupt_received) process_group.kill();
  return get_exit_status(child);
#else
  return StartSettings(command).run_in_foreground(name, poll, period);
#endif
}

}  // namespace cudahost
