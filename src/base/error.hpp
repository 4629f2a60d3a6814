#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace cudahost {

enum class ExitCode : std::uint8_t {
  done = 0,
  check_failed = 1,
  bad_input = 2,
  drift = 3,
  no_permission = 4,
  no_gpu = 5
};

// A failure for the user to read: one sentence that names the cause and the next step.
class Error : public std::runtime_error {
 public:
  Error(ExitCode exit, const std::string& message) : std::runtime_error(message), exit_(exit) {}
  [[nodiscard]] ExitCode exit() const { return exit_; }

 private:
  ExitCode exit_;
};

template <typename... Values>
[[noreturn]] void throw_error(ExitCode exit, fmt::format_string<Values...> message, Values&&... values) {
  throw Error(exit, fmt::format(message, std::forward<Values>(values)...));
}

template <typename... Values>
[[noreturn]] void throw_input_error(fmt::format_string<Values...> message, Values&&... values) {
  throw_error(ExitCode::bad_input, message, std::forward<Values>(values)...);
}

}  // namespace cudahost
