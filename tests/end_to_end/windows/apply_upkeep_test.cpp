// Integration, retargeting, drift and bad input on Windows.
#include "platform/files.hpp"
#include "support/visual_studio.hpp"

namespace cudahost::tests {
namespace {

class Upkeep : public VisualStudioTest {
 protected:
  static fs::path props(const std::string& version) {
    return fs::path(kTargets) / "BuildCustomizations" / fmt::format("CUDA {}.props", version);
  }
};
using ExclusiveUpkeep = Upkeep;

TEST_F(ExclusiveUpkeep, IntegrateGivesAStudioTheFilesThatItLacks) {
  const std::string stock = scratch_.read(props("13.5"));
  fs::remove_all(scratch_.path(props("13.5")).parent_path());
  const Snapshot before = take_snapshot(scratch_.path(kTargets));
  ASSERT_THAT(apply({"--integrate", "--cuda", "13.5"}), ExitsWithSuccess("for this machine"));
  EXPECT_EQ(scratch_.read(props("13.5")), stock);
  ASSERT_THAT(run_cudahost({"rollback", "--machine"}), ExitsWithSuccess());
  EXPECT_EQ(take_snapshot(scratch_.path(kTargets)), before);
}

TEST_F(Upkeep, RetargetingTouchesOnlyProjectsWhoseToolkitIsMissing) {
  write_project("src/old.vcxproj", {R"($(VCTargetsPath)\BuildCustomizations\CUDA 10.2.props)"});
  write_project("src/current.vcxproj");
  const Snapshot before = take_snapshot(scratch_.path("src"));
  ASSERT_THAT(apply({"--project", "src", "--cuda", "13.5"}), ExitsWithSuccess("old.vcxproj imports CUDA 13.5 now"));
  EXPECT_EQ(scratch_.read("src/old.vcxproj"), replace_all(before.at("old.vcxproj"), "CUDA 10.2", "CUDA 13.5"));
  EXPECT_EQ(scratch_.read("src/current.vcxproj"), before.at("current.vcxproj"));
  ASSERT_THAT(run_cudahost({"rollback"}), ExitsWithSuccess());
  EXPECT_EQ(take_snapshot(scratch_.path("src")), before);
}

TEST_F(ExclusiveUpkeep, AReplacedOrNewPropsFileIsDriftThatApplyRepairs) {
  const std::string updated = replace_all(scratch_.read(props("13.0")), "</Project>", "<!-- update 1 --></Project>");
  const Strings command{"--in-place", "--host", "clang-cl@22"};
  ASSERT_THAT(apply(command), ExitsWithSuccess());
  scratch_.write(props("13.0"), updated);
  scratch_.write(props("13.6"), updated);
  const ProcessResult status = run_cudahost({"status"});
  EXPECT_THAT(status, ExitsWithCode(3, "CUDA 13.0.props was replaced"));
  EXPECT_THAT(status, ExitsWithCode(3, "CUDA 13.6.props, is new"));
  EXPECT_THAT(status, ExitsWithCode(3, "to repair it: cudahost apply --in-place --host clang-cl@22"));

  ASSERT_THAT(apply(command), ExitsWithSuccess());
  EXPECT_THAT(run_cudahost({"status"}), ExitsWithSuccess());
  ASSERT_THAT(run_cudahost({"rollback", "--machine"}), ExitsWithSuccess());
  for (const char* version : {"13.0", "13.6"}) EXPECT_EQ(scratch_.read(props(version)), updated);
}

TEST_F(Upkeep, ANewVisualStudioIsDriftThatApplyRepairs) {
  if (!directory_exists(get_corpus_directory()))
    GTEST_SKIP() << "NVIDIA's props files are not in " << get_corpus_directory();
  ASSERT_THAT(apply({"--host", "clang-cl@22"}), ExitsWithSuccess());
  install_2013();
  EXPECT_THAT(run_cudahost({"status"}), ExitsWithCode(3, "Visual Studio 2013, "));
  ASSERT_THAT(apply({"--host", "clang-cl@22"}), ExitsWithSuccess(R"(MSBuild\12.0)"));
  EXPECT_THAT(run_cudahost({"status"}), ExitsWithSuccess());
  ASSERT_THAT(run_cudahost({"rollback"}), ExitsWithSuccess());
  EXPECT_FALSE(directory_exists(scratch_.path("data/Microsoft/MSBuild")));
}

TEST_F(Upkeep, BadInputIsNamedAndLeavesNoTrace) {
  const std::string stock = scratch_.read(props("13.0"));
  scratch_.write("files/cut.props", stock.substr(0, stock.size() / 2));
  scratch_.write("files/other.props", "<Project><PropertyGroup /></Project>");
  scratch_.write("files/large.props", stock + std::string(size_t{16} << 20U, ' '));
  fs::permissions(scratch_.write("files/read-only.props", stock), fs::perms::owner_read);
  scratch_.write("files/theirs/cudahost.targets", "<Project />");
  const Snapshot before = take_snapshot(scratch_.path("files"));

  const auto in_place = [&](const std::string& file) {
    return apply({"--in-place", "--host", "clang-cl@22", "--props", "files/" + file});
  };
  EXPECT_THAT(in_place("cut.props"), ExitsWithCode(2, "is not well-formed XML"));
  EXPECT_THAT(in_place("other.props"), ExitsWithCode(2, "is of no shape that cudahost knows"));
  EXPECT_THAT(in_place("large.props"), ExitsWithCode(2, "is over 16 MiB"));
  EXPECT_THAT(in_place("read-only.props"), ExitsWithCode(4, "is read-only"));
  EXPECT_THAT(in_place("missing.props"), ExitsWithCode(2, "there is no file"));
  EXPECT_THAT(apply({"--project", "files", "--host", "clang-cl@3"}), ExitsWithCode(2, "found: msvc@14.44"));
  EXPECT_THAT(apply({"--project", "files/theirs", "--host", "clang-cl@22"}),
              ExitsWithCode(2, "is not cudahost's own file"));
  EXPECT_THAT(apply({"--project", "files", "--host", "clang-cl@22", "--dry-run"}),
              ExitsWithSuccess("+  <Import Project="));
  EXPECT_FALSE(directory_exists(scratch_.path("Jos\u00e9")));

  environment_.set("CUDAHOST_HOME", to_windows_path("files/a&b"));
  EXPECT_THAT(apply({"--project", "files", "--host", "clang-cl@22"}), ExitsWithCode(2, "passes the & on as syntax"));
  EXPECT_TRUE(take_snapshot(scratch_.path("files")) == before);
}

TEST_F(Upkeep, ALockedFileIsNamedAndLeftAsItIs) {
  const std::string stock = scratch_.read(props("13.0"));
  scratch_.write("locked.props", stock);
  // cmd.exe holds a file that it reads from, and shares it with other readers only.
  scratch_.write(
      "hold.bat",
      fmt::format("@\"{}\" apply --no-verify --in-place --host msvc@14.39 --props locked.props <locked.props\r\n",
                  program_));
  EXPECT_THAT(run({"cmd", "/c", "hold.bat"}), ExitsWithCode(4, "close the program that has it open"));
  EXPECT_EQ(scratch_.read("locked.props"), stock);
}

TEST_F(Upkeep, PathsBeyond260CharactersAndBeyondTheBasicPlaneWork) {
  const fs::path directory =
      fs::path("\U0001F600 " + std::string(120, 'a')) / std::string(120, 'b') / std::string(40, 'c');
  write_project(directory / "a.vcxproj");
  ASSERT_THAT(apply({"--project", to_windows_path(directory), "--host", "msvc@14.39"}), ExitsWithSuccess());
  EXPECT_TRUE(is_file(scratch_.path(directory / "cudahost.targets")));
  ASSERT_THAT(run_cudahost({"rollback"}), ExitsWithSuccess());
  EXPECT_EQ(list_directory(scratch_.path(directory)).size(), 1);
}

}  // namespace
}  // namespace cudahost::tests
