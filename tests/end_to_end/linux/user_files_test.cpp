// What `apply` and `rollback` preserve of a user's files, and what they show of them.
#include <sys/xattr.h>
#include <unistd.h>

#include "base/json.hpp"
#include "platform/files.hpp"
#include "project/config_file.hpp"
#include "support/fake_toolchain_test.hpp"

namespace cudahost::tests {
namespace {

class UserFiles : public FakeToolchainTest {
 protected:
  // Uses the default CUDAHOST_HOME inside that directory.
  void set_user_directory(const fs::path& name) {
    environment_.set("CUDAHOST_HOME", "");
    environment_.set("HOME", scratch_.path(name).string());
  }

  // As a release up to 0.5.0 wrote it.
  void remove_home_key(const fs::path& journal) {
    Json document = Json::parse(scratch_.read(journal));
    ASSERT_EQ(document.erase("home"), 1);
    scratch_.write(journal, document.dump());
  }
};

TEST_F(UserFiles, AnEditOfTheToolkitInAProjectsConfigFileOverridesTheAppliedOne) {
  install_fake_toolkit(scratch_, "newer", 13070);
  environment_.set("CUDA_PATH", scratch_.path("newer").string());
  scratch_.write("app/main.cu");
  ASSERT_THAT(run_apply({"--project", "app"}), ExitsWithSuccess());
  EXPECT_THAT(run_cudahost({"exec", "--", "printenv", "CUDACXX"}, "app"), ExitsWithSuccess("applied/cuda/bin/nvcc"));
  scratch_.write("app/cudahost.toml", replace_all(scratch_.read("app/cudahost.toml"), "13.0", "13.7"));
  EXPECT_THAT(run_cudahost({"exec", "--", "printenv", "CUDACXX"}, "app"), ExitsWithSuccess("newer/bin/nvcc"));
}

TEST_F(UserFiles, AHardLinkSurvivesAndAnInterruptedWriteOfItIsUndone) {
  fs::create_hard_link(scratch_.path("user/.bashrc"), scratch_.path("dotfile"));
  ASSERT_THAT(run_apply(), ExitsWithSuccess());
  EXPECT_THAT(scratch_.read("dotfile"), HasSubstr("begin cudahost"));
  ASSERT_THAT(run_cudahost({"rollback"}), ExitsWithSuccess());
  EXPECT_EQ(scratch_.read("dotfile"), "export TOKEN=secret\n");

  int partial_count = 0;
  for (int write_index = 1; partial_count == 0 && write_index < 100; ++write_index) {
    const ProcessResult result =
        run({"env", "LD_PRELOAD=" + (get_cudahost_path().parent_path() / "failing_disk.so").string(),
             fmt::format("FAIL_AT={}", write_index), "FAIL_HOW=always", "ASAN_OPTIONS=verify_asan_link_order=0",
             program_, "apply", "--no-verify", "--cuda", "applied/cuda", "--host", "applied/g++"});
    const std::string content = scratch_.read("dotfile");
    partial_count += content.contains("# begin") && !content.contains("# end") ? 1 : 0;
    ASSERT_THAT(run_cudahost({"rollback"}), ExitsWithSuccess()) << result.errors;
    ASSERT_EQ(scratch_.read("dotfile"), "export TOKEN=secret\n");
  }
  EXPECT_EQ(partial_count, 1);
  EXPECT_EQ(fs::hard_link_count(scratch_.path("dotfile")), 2);
}

TEST_F(UserFiles, KeepTheirExtendedAttributes) {
  const fs::path file = scratch_.path("user/.bashrc");
  if (setxattr(file.c_str(), "user.note", "abc", 3, 0) != 0)
    GTEST_SKIP() << "this file system has no extended attributes";
  ASSERT_THAT(run_apply(), ExitsWithSuccess());
  EXPECT_EQ(getxattr(file.c_str(), "user.note", nullptr, 0), 3);
}

TEST_F(UserFiles, BelongToTheUserAfterRootAppliesInTheirHome) {
  if (geteuid() != 0) GTEST_SKIP() << "it takes root to change an owner";
  set_user_directory("user");
  environment_.set("SHELL", "/bin/bash");
  scratch_.write("user/.bashrc", "touch ~/ran\n");
  ASSERT_THAT(run({"chown", "-R", "4321:4322", "user"}), ExitsWithSuccess());
  for (const ProcessResult& result : {run_apply(), run_exec({"true"})}) ASSERT_THAT(result, ExitsWithSuccess());
  EXPECT_EQ(run({"find", "user", "!", "-uid", "4321", "-o", "!", "-gid", "4322"}).output, "");
  EXPECT_FALSE(is_file(scratch_.path("user/ran")));
}

TEST_F(UserFiles, KeepAnOwnerThatTheWritingUserCouldNotRestore) {
  if (geteuid() != 0) GTEST_SKIP() << "it takes root to change an owner";
  fs::copy_file(program_, scratch_.path("cudahost"));
  ASSERT_THAT(run({"sh", "-ec", "chown -R 4321:4321 .; chown 4322 user/.bashrc; chmod 660 user/.bashrc"}),
              ExitsWithSuccess());
  ASSERT_THAT(run({"setpriv", "--reuid=4321", "--regid=4321", "--clear-groups", "./cudahost", "apply", "--no-verify",
                   "--cuda", "applied/cuda", "--host", "applied/g++"}),
              ExitsWithSuccess(".bashrc"));
  EXPECT_EQ(run({"stat", "--format=%u:%g %a", "user/.bashrc"}).output, "4322:4321 660\n");
}

TEST_F(UserFiles, AScriptWithCrlfLinesGetsABlockThatWorks) {
  const std::string original = "# pasted\r\n# begin cudahost notes\r\nexport A=1\n# end cudahost notes";
  scratch_.write("user/.bashrc", original);
  ASSERT_THAT(run_apply(), ExitsWithSuccess());
  EXPECT_THAT(run({"bash", "-ec", ". ~/.bashrc; echo $A $CUDAHOSTCXX"}), ExitsWithSuccess("1 /"));
  ASSERT_THAT(run_cudahost({"rollback"}), ExitsWithSuccess());
  EXPECT_EQ(scratch_.read("user/.bashrc"), original);
}

TEST_F(UserFiles, RollbackInACopiedHomeChangesOnlyTheCopy) {
  set_user_directory("user");
  scratch_.write("outside/main.cu");
  scratch_.write("user/inside/main.cu");
  for (const Strings& scope : {Strings{"--user"}, Strings{"--project", "outside"}, Strings{"--project", "user/inside"}})
    ASSERT_THAT(run_apply(scope), ExitsWithSuccess());
  const Snapshot original = take_snapshot(scratch_.path("user"));
  for (const std::string copy : {"copy", "legacy"}) {
    ASSERT_THAT(run({"cp", "-a", "user", copy}), ExitsWithSuccess());
    if (copy == "legacy") remove_home_key("legacy/.local/share/cudahost/journal.json");
    set_user_directory(copy);
    EXPECT_THAT(run_cudahost({"status"}), ExitsWithCode(3, "the home was copied from "));
    EXPECT_THAT(run_cudahost({"rollback", "--all"}), ExitsWithSuccess("its files are outside this one"));
    EXPECT_THAT(run_cudahost({"rollback", "--project", "outside"}), ExitsWithCode(3, "its files are outside this one"));
    EXPECT_EQ(scratch_.read(copy + "/.bashrc"), "export TOKEN=secret\n");
    EXPECT_FALSE(is_file(scratch_.path(copy + "/inside/cudahost.toml")));
    EXPECT_EQ(take_snapshot(scratch_.path("user")), original);
    EXPECT_TRUE(is_file(scratch_.path("outside/cudahost.toml")));
  }
}

TEST_F(UserFiles, AnOldJournalWithOnlyAProjectIsNotFollowedOutOfACopiedHome) {
  set_user_directory("user");
  scratch_.write("user/inside/main.cu");
  ASSERT_THAT(run_apply({"--project", "user/inside"}), ExitsWithSuccess());
  remove_home_key("user/.local/share/cudahost/journal.json");
  ASSERT_THAT(run({"cp", "-a", "user", "copy"}), ExitsWithSuccess());
  for (const std::string name : {"copy", "user"}) {
    EXPECT_TRUE(is_file(scratch_.path("user/inside/cudahost.toml")));
    set_user_directory(name);
    EXPECT_THAT(run_cudahost({"rollback", "--all"}), ExitsWithSuccess());
    EXPECT_FALSE(is_file(scratch_.path(name + "/inside/cudahost.toml")));
  }
}

TEST_F(UserFiles, AMovedHomeRollsBackItsOwnFilesAndAProjectThatIsNamed) {
  set_user_directory("user");
  scratch_.write("outside/cudahost.toml", "host = 'g++'\n");
  for (const Strings& scope : {Strings{"--project", "outside"}, Strings{"--user"}})
    ASSERT_THAT(run_apply(scope), ExitsWithSuccess());
  fs::rename(scratch_.path("user"), scratch_.path("moved"));
  set_user_directory("moved");
  EXPECT_THAT(run_cudahost({"status"}), ExitsWithCode(3, "the home was moved from "));
  ASSERT_THAT(run_apply(), ExitsWithSuccess());
  EXPECT_THAT(run({"sh", "-lc", "echo $CUDAHOSTCXX"}), ExitsWithSuccess("applied/g++"));
  EXPECT_THAT(run_cudahost({"status"}), ExitsWithSuccess("nothing has changed"));
  ASSERT_THAT(run_cudahost({"rollback", "--all"}), ExitsWithSuccess());
  EXPECT_EQ(scratch_.read("moved/.bashrc"), "export TOKEN=secret\n");
  EXPECT_THAT(scratch_.read("outside/cudahost.toml"), HasSubstr("g++@11"));
  ASSERT_THAT(run_cudahost({"rollback", "--project", "outside"}), ExitsWithSuccess());
  EXPECT_EQ(scratch_.read("outside/cudahost.toml"), "host = 'g++'\n");
  EXPECT_FALSE(directory_exists(scratch_.path("user")));
}

TEST_F(UserFiles, AJournalThatWasMovedAwayStillFindsItsBackups) {
  ASSERT_THAT(run_apply(), ExitsWithSuccess());
  const std::string applied = scratch_.read("user/.bashrc");
  fs::rename(scratch_.path("home/journal.json"), scratch_.path("saved.json"));
  // The second entry references the same backups, and its rollback must not take them along.
  scratch_.write("user/.bashrc", "export TOKEN=secret\n");
  ASSERT_THAT(run_apply(), ExitsWithSuccess());
  ASSERT_THAT(run_cudahost({"rollback"}), ExitsWithSuccess());
  fs::rename(scratch_.path("saved.json"), scratch_.path("home/journal.json"));
  scratch_.write("user/.bashrc", applied);
  ASSERT_THAT(run_cudahost({"rollback"}), ExitsWithSuccess());
  EXPECT_EQ(scratch_.read("user/.bashrc"), "export TOKEN=secret\n");
}

TEST_F(UserFiles, NoOutputQuotesTheirText) {
  scratch_.write("app/cudahost.toml", "# secret\nhost = 'g++' # secret\n");
  std::string output;
  const auto collect = [&](const ProcessResult& result) { output += result.output + result.errors; };
  const auto apply_in_each_form = [&](const Strings& scope) {
    for (Strings arguments : {Strings{"--dry-run"}, Strings{"--json"}}) {
      append(arguments, scope);
      collect(run_apply(arguments));
    }
  };
  apply_in_each_form({"--project", "app"});
  apply_in_each_form({"--user"});
  scratch_.write("home/env.sh", scratch_.read("home/env.sh") + "export KEY=secret\n");
  scratch_.write("user/.bashrc", replace_all(scratch_.read("user/.bashrc"), "# end", "export KEY=secret\n# end"));
  collect(run_cudahost({"rollback", "--json"}));
  apply_in_each_form({"--user"});
  for (const char* option : {"--dry-run", "--json"}) collect(run_cudahost({"rollback", option}));
  for (const char* option : {"--dry-run", "--json"}) collect(run_cudahost({"rollback", "--project", "app", option}));
  EXPECT_THAT(output, Not(HasSubstr("secret")));
  EXPECT_THAT(output, HasSubstr("-[...]\n+host = \"g++@11\"[...]\n"));
  EXPECT_THAT(output, HasSubstr("+# begin cudahost"));
}

TEST_F(UserFiles, EveryFormOfTomlSurvivesApplyAndRollback) {
  for (const char* text : {"'host' = '''\nclang++''' # host = 'x'\narch = [\n 80, # cuda = 1\n]",
                           "\xEF\xBB\xBF\"\\u0068ost\"\t=\"g++\"\r\ncuda=12.10", "# caf\xC3\xA9",
                           "arch = ['80'] # caf\xE9\r\n\n", "cuda = \"\"\"\\\n  12.4\"\"\"\nHOST = 'g++'\n"}) {
    scratch_.write("app/cudahost.toml", text);
    ASSERT_THAT(run_apply({"--project", "app"}), ExitsWithSuccess()) << text;
    const Config config = find_config(scratch_.path("app"));
    EXPECT_EQ(config.host + ' ' + config.cuda, "g++@11 13.0") << text;
    scratch_.write("app/cudahost.toml", scratch_.read("app/cudahost.toml") + "\n# mine");
    ASSERT_THAT(run_cudahost({"rollback"}), ExitsWithSuccess());
    EXPECT_THAT(scratch_.read("app/cudahost.toml"),
                ::testing::AllOf(::testing::StartsWith(text), ::testing::EndsWith("\n# mine")));
  }
  scratch_.write("app/cudahost.toml", "[table]\nhost = 'g++'\n");
  EXPECT_THAT(run_apply({"--project", "app"}), ExitsWithCode(2, "table"));
}

TEST_F(UserFiles, AHugeFileGetsAClearAnswer) {
  ASSERT_THAT(run_apply(), ExitsWithSuccess());
  constexpr std::uintmax_t kHugeSize = std::uintmax_t{1} << 40U;
  fs::resize_file(scratch_.write("user/.bashrc"), kHugeSize);
  EXPECT_THAT(run_cudahost({"status"}), ExitsWithCode(3, ".bashrc was replaced or edited"));
  EXPECT_THAT(run_cudahost({"rollback"}), ExitsWithCode(2, "over 16 MiB"));
  fs::resize_file(scratch_.write("build/CMakeCache.txt"), kHugeSize);
  EXPECT_THAT(run_exec({"cmake", "--build", "build"}), ExitsWithCode(2, "over 16 MiB"));
  fs::resize_file(scratch_.path("home/journal.json"), kHugeSize);
  EXPECT_THAT(run_cudahost({"status"}), ExitsWithCode(2, "over 64 MiB"));
}

}  // namespace
}  // namespace cudahost::tests
