#pragma once

#include "base/error.hpp"
#include "launch/build_tool_monitor.hpp"
#include "launch/cmake_directory.hpp"
#include "platform/open_watcher.hpp"

namespace cudahost {

// A script can start CMake or Ninja without passing a wrapper: by its full path, and on Windows in any way. So `exec`
// looks for them among its descendants. A run with nothing to compile may end between two polls, so it also watches the
// files of the other toolchains' CMake directories that are below its working directory, or that the command names.
class StaleDirectoryWatch {
 public:
  // Shorter than any compile.
  static constexpr std::chrono::milliseconds kPollPeriod{20};

  StaleDirectoryWatch(ExpectedCompilers expected, const Command& command);

  void poll();
  // Throws an Error if the command has configured or built a directory that has other compilers.
  void require_unused();

 private:
  // False inside another `exec` or `verify`, and after `env` has switched the toolchain.
  [[nodiscard]] bool has_same_toolchain(const Environment& environment) const;

  ExpectedCompilers expected_;
  Environment environment_;
  BuildToolMonitor monitor_;
  std::optional<Error> error_;
  std::map<fs::path, std::string> stamps_;  // by watched directory, except those that another command has used
  OpenWatcher watcher_;
  std::set<fs::path> opened_files_;
  bool has_polled_ = false;
};

}  // namespace cudahost
