#pragma once

#include <ostream>
#include <string>

#include "platform/process.hpp"
#include "support/diagnosis.hpp"
#include "support/locations.hpp"
#include "support/test_directory.hpp"

namespace cudahost {

// GoogleTest finds it by this name.
void PrintTo(const ProcessResult& process_result, std::ostream* stream);  // NOLINT(readability-identifier-naming)

}  // namespace cudahost

namespace cudahost::tests {

// For EXPECT_THAT on a ProcessResult. `part` may be on either stream.
::testing::Matcher<ProcessResult> ExitsWithCode(int status, const std::string& part = {});
inline ::testing::Matcher<ProcessResult> ExitsWithSuccess(const std::string& part = {}) {
  return ExitsWithCode(0, part);
}

// Runs the real executable in a scratch directory, with a home directory and a CUDAHOST_HOME of its own.
class EndToEndTest : public ::testing::Test {
 protected:
  explicit EndToEndTest(const fs::path& parent = fs::temp_directory_path());

  // The first argument is a path or a name on PATH. `directory` is relative to the scratch directory.
  [[nodiscard]] virtual Command command(const Strings& arguments, const fs::path& directory) const;
  [[nodiscard]] ProcessResult run(const Strings& arguments, const fs::path& directory = {}) const;
  [[nodiscard]] ProcessResult run_cudahost(Strings arguments, const fs::path& directory = {}) const;
  // Runs `cudahost explain` on both output streams of `build`.
  Diagnosis explain(const ProcessResult& build);

  TestDirectory scratch_;
  Environment environment_;
  std::string program_;
};

// Needs the directory that CUDAHOST_TEST_LINUX_LAB names, whose files `toolkits` and `hosts` list one path a line.
class LinuxLabTest : public EndToEndTest {
 protected:
  void SetUp() override;

  // The listed path that contains `part`, such as "cuda-12.4" or "gcc-14".
  static std::string find_test_toolkit(const std::string& part);
  static std::string find_test_compiler(const std::string& part);
  // Puts GCC 12 on PATH as gcc and g++, so that the plain nvcc of every toolkit builds.
  void put_supported_gcc_on_path();
  // The wheels of CUDA 13.5, with the wrong library directory that those of 13.0 give the linker.
  std::string make_wheels_with_wrong_library_path();
};

// Runs cudahost.exe in the Wine prefix that CUDAHOST_TEST_WINEPREFIX names, or on a dedicated Windows test machine.
class WindowsTest : public EndToEndTest {
 protected:
  WindowsTest();
  void SetUp() override;

  // The first argument is a Windows path or a name on Windows' PATH.
  [[nodiscard]] Command command(const Strings& arguments, const fs::path& directory) const override;

  // A scratch file as Windows programs name it, and the reverse for any path on drive C.
  [[nodiscard]] std::string to_windows_path(const fs::path& name = {}) const;
  static fs::path to_native_path(const std::string& windows_path);
  // The path by which a Windows program starts cudahost.exe.
  [[nodiscard]] std::string get_windows_program_path() const;
};

}  // namespace cudahost::tests
