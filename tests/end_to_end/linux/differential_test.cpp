#include "platform/files.hpp"
#include "support/end_to_end.hpp"

namespace cudahost::tests {
namespace {

// A cross-section of what scripts/check-libraries and scripts/check-generated run.
class SlowDifferential : public LinuxLabTest {
 protected:
  void SetUp() override {
    LinuxLabTest::SetUp();
    if (IsSkipped()) return;
    if (get_directory_variable("CUDAHOST_TEST_WINEPREFIX").empty())
      GTEST_SKIP() << "this needs CUDAHOST_TEST_WINEPREFIX";
    if (!directory_exists(get_repository_root() / "build/dependencies/libraries"))
      GTEST_SKIP() << "run scripts/install libraries";
  }

  static ProcessResult run_script(const char* name, const Strings& arguments) {
    return capture_output({get_repository_root() / "scripts" / name, arguments});
  }

  std::string linux_program_ = get_cudahost_path().string();
  std::string windows_program_ = (get_repository_root() / "build/windows/bin/cudahost.exe").string();
};

TEST_F(SlowDifferential, LibrariesPrintTheSameOnLinux) {
  // The script fails when no cell passes, so each cell has a run of its own.
  for (const char* cell : {"fmt,12.4,g++-16,17", "eigen,13.0,clang++-23,20"}) {
    EXPECT_THAT(run_script("check-libraries", {linux_program_, cell}), ExitsWithSuccess());
  }
}

TEST_F(SlowDifferential, LibrariesPrintTheSameWithClangCl) {
  EXPECT_THAT(run_script("check-libraries", {windows_program_, "fmt,13.0,clang-cl@19,17"}), ExitsWithSuccess());
}

TEST_F(SlowDifferential, GeneratedProgramsComputeTheSame) {
  EXPECT_THAT(run_script("check-generated", {"--count", "150", "--standard", "20", linux_program_, "12.4", "g++-16"}),
              ExitsWithSuccess());
  EXPECT_THAT(run_script("check-generated", {"--count", "150", windows_program_, "13.0", "clang-cl@22"}),
              ExitsWithSuccess());
}

}  // namespace
}  // namespace cudahost::tests
