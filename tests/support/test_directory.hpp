#pragma once

#include <gmock/gmock.h>

#include <map>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "platform/file_writing.hpp"

namespace cudahost::tests {

using ::testing::HasSubstr;
using ::testing::Not;

// Maps each path in a directory tree to the file's content.
using Snapshot = std::map<std::string, std::string>;
Snapshot take_snapshot(const fs::path& directory);

// A directory for one test. Names are relative to it.
class TestDirectory {
 public:
  explicit TestDirectory(const fs::path& parent = fs::temp_directory_path()) : directory_(parent) {}

  [[nodiscard]] fs::path path(const fs::path& name = {}) const { return normalize_path(directory_.path() / name); }
  [[nodiscard]] std::string read(const fs::path& name) const;
  fs::path write(const fs::path& name, std::string_view bytes = {});
  // Writes an executable shell script.
  fs::path write_script(const fs::path& name, std::string_view body);

 private:
  TemporaryDirectory directory_;
};

// For EXPECT_THAT on a lambda.
inline auto ThrowsError(ExitCode exit, const std::string& part) {
  return ::testing::Throws<Error>(
      ::testing::AllOf(::testing::Property(&Error::exit, exit), ::testing::Property(&Error::what, HasSubstr(part))));
}

}  // namespace cudahost::tests
