// Configuring cudahost's own source tree with CMake.
#include "support/end_to_end.hpp"

namespace cudahost::tests {
namespace {

class Configure : public EndToEndTest {
 protected:
  [[nodiscard]] ProcessResult configure_preset(const std::string& preset) const {
    return run(
        {"cmake", "-S", get_repository_root().string(), "--preset", preset, "-B", scratch_.path(preset).string()});
  }
};

TEST_F(Configure, OnlyTheCiPresetMakesWarningsErrors) {
  // The Action builds cudahost in its users' CI.
  environment_.set("CI", "true");
  ASSERT_THAT(configure_preset("linux"), ExitsWithSuccess());
  EXPECT_THAT(scratch_.read("linux/build.ninja"), ::testing::AllOf(HasSubstr("-Wextra"), Not(HasSubstr("-Werror"))));
  ASSERT_THAT(configure_preset("ci-linux"), ExitsWithSuccess());
  EXPECT_THAT(scratch_.read("ci-linux/build.ninja"), HasSubstr("-Werror"));
}

using LinuxLabConfigure = LinuxLabTest;

TEST_F(LinuxLabConfigure, ACompilerWithoutTheCxx23LibraryGetsOneError) {
  // clang 19 has the language, but takes libstdc++ 12 here.
  for (const char* compiler : {"g++-12", "clang++-19"}) {
    environment_.set("CXX", find_test_compiler(compiler));
    const ProcessResult process_result =
        run({"cmake", "-S", get_repository_root().string(), "-B", compiler, "-G", "Ninja"});
    EXPECT_THAT(process_result, ExitsWithCode(1, "cudahost needs the C++23 of GCC 13"));
    EXPECT_EQ(process_result.errors.find("CMake Error"), process_result.errors.rfind("CMake Error"))
        << process_result.errors;
  }
}

}  // namespace
}  // namespace cudahost::tests
