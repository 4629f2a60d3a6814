#pragma once

#include <windows.h>

#include <boost/nowide/convert.hpp>
#include <string>

#include "base/error.hpp"
#include "platform/boost_process.hpp"
#include "platform/process.hpp"

namespace cudahost {

// Gives Boost.Process a quoted command line, because its own quoting corrupts backslashes and empty arguments.
// The manifest makes Windows' narrow functions UTF-8, but not for a block of variables, so that one is wide.
class StartSettings : public bp::extend::handler {
 public:
  explicit StartSettings(const Command& command)
      : line_(is_batch_file(command.program) ? format_batch_command(command) : command.line()),
        directory_(command.directory.string()) {
    for (const auto& [name, value] : command.environment.variables()) {
      variables_ += boost::nowide::widen(name + '=' += value) + L'\0';
    }
    variables_ += L'\0';
  }

  template <typename Executor>
  void on_setup(Executor& executor) const {
    executor.cmd_line = line_.c_str();
    executor.work_dir = directory_.empty() ? nullptr : directory_.c_str();
    executor.env = reinterpret_cast<const char*>(variables_.c_str());
    executor.creation_flags |= CREATE_UNICODE_ENVIRONMENT;
    executor.inherit_handles = true;
    executor.startup_info.dwFlags |= STARTF_USESTDHANDLES;
    executor.startup_info.hStdInput = GetStdHandle(STD_INPUT_HANDLE);
    executor.startup_info.hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE);
    executor.startup_info.hStdError = GetStdHandle(STD_ERROR_HANDLE);
  }

 private:
  static bool is_batch_file(const fs::path& program) {
    const std::string extension = to_lower_ascii(program.extension().string());
    return extension == ".bat" || extension == ".cmd";
  }

  // cmd.exe parses a batch file's arguments with different quoting rules.
  static std::string format_batch_command(const Command& command) {
    Strings arguments{command.program.string()};
    append(arguments, command.arguments);
    for (std::string& argument : arguments) {
      if (argument.find_first_of("\"%\r\n") != std::string::npos) {
        throw_input_error("a batch file cannot take {} as plain text: run it through cmd /c and quote it for cmd",
                          argument);
      }
      if (argument.empty() || argument.find_first_of(" \t&|<>^(),;=") != std::string::npos)
        argument = '"' + argument + '"';
    }
    return fmt::format(R"("{}" /d /s /c "{}")", command.environment.get("ComSpec"), join_strings(arguments, " "));
  }

  std::string line_;
  std::string directory_;
  std::wstring variables_;
};

inline int get_exit_status(const bp::child& child) { return child.exit_code(); }

}  // namespace cudahost
