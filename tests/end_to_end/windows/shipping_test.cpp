#include "platform/files.hpp"
#include "support/end_to_end.hpp"

namespace cudahost::tests {
namespace {

using WindowsShipping = WindowsTest;

TEST_F(WindowsShipping, TheZipVerifiesAndHoldsTheModule) {
  const fs::path config = fs::path(program_).parent_path().parent_path() / "CPackConfig.cmake";
  const auto on_this_system = [&](const Strings& arguments) {
    return capture_output({environment_.find_program(arguments[0]).value(),
                           {arguments.begin() + 1, arguments.end()},
                           environment_,
                           scratch_.path()});
  };
  ASSERT_THAT(on_this_system({"cpack", "--config", config.string(), "-B", scratch_.path("made").string()}),
              ExitsWithSuccess());
  const fs::path zip = glob_paths(scratch_.path("made"), "cudahost*").at(0);
  ASSERT_THAT(on_this_system({"cmake", "-E", "tar", "xf", zip.string()}), ExitsWithSuccess());
  fs::rename(scratch_.path(zip.stem()), scratch_.path("mes outils \u00e9"));
  EXPECT_THAT(run({to_windows_path("mes outils \u00e9/bin/cudahost.exe"), "verify", "--filter", "vector_add", "--host",
                   "clang-cl@22"}),
              ExitsWithSuccess("clang version 22"));
  EXPECT_TRUE(is_file(scratch_.path("mes outils \u00e9/share/cmake/cudahost/cudahost-config.cmake")));
}

}  // namespace
}  // namespace cudahost::tests
