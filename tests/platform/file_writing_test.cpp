#include "platform/file_writing.hpp"

#include <fstream>
#include <thread>

#include "support/test_directory.hpp"

namespace cudahost::tests {

// On Windows an open file can be neither renamed nor moved with its directory.
TEST(RenamePath, WaitsForAProcessThatHasTheFileOpen) {
  TestDirectory scratch;
  std::ifstream scanner(scratch.write("staging", "shim"));
  const std::jthread closer([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    scanner.close();
  });
  rename_path(scratch.path("staging"), scratch.path("installed"));
  EXPECT_EQ(scratch.read("installed"), "shim");
}

}  // namespace cudahost::tests
