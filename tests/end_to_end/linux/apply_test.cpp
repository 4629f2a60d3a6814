#include <unistd.h>

#include "base/json.hpp"
#include "binary/object_producer.hpp"
#include "platform/files.hpp"
#include "support/end_to_end.hpp"
#include "support/fake_installs.hpp"

namespace cudahost::tests {
namespace {

class LinuxApply : public EndToEndTest {
 protected:
  LinuxApply() {
    scratch_.write("user/.bashrc", "alias ll='ls -l'");
    scratch_.write("app/main.cu", "int main() {}\n");
  }

  [[nodiscard]] ProcessResult apply(Strings arguments) const {
    arguments.insert(arguments.begin(), {"apply", "--no-verify"});
    return run_cudahost(arguments);
  }

  [[nodiscard]] std::string read_default_host(const fs::path& directory = {}) const {
    return Json::parse(run_cudahost({"env", "--json"}, directory).output).at("pair").at("host").at("kind");
  }
};

TEST_F(LinuxApply, ANewShellBuildsWithTheProvedHostUntilTheRollback) {
  environment_.set("CUDAHOST_HOME", scratch_.path("Jos\u00e9's home (1)").string());
  const Snapshot before = take_snapshot(scratch_.path("user"));
  ASSERT_THAT(run_cudahost({"apply", "--host", "clang++"}), ExitsWithSuccess("Proved CUDA"));
  ASSERT_THAT(run({"sh", "-c", ". ~/.profile && . ~/.bashrc && nvcc -c app/main.cu"}), ExitsWithSuccess());
  EXPECT_EQ(read_object_producer(scratch_.path("main.o")).value().kind, HostKind::clang);
  EXPECT_EQ(read_default_host(), "clang++");

  ASSERT_THAT(run_cudahost({"rollback"}), ExitsWithSuccess("clang++@"));
  EXPECT_EQ(take_snapshot(scratch_.path("user")), before);
  EXPECT_EQ(read_default_host(), "g++");
}

TEST_F(LinuxApply, AFailedProofAppliesNothing) {
  const fs::path toolkit = install_fake_toolkit(scratch_, "cuda", 13000);
  const Snapshot before = take_snapshot(scratch_.path("user"));
  EXPECT_THAT(run_cudahost({"apply", "--host", "g++", "--cuda", toolkit.string()}),
              ExitsWithCode(1, "this nvcc builds nothing"));
  EXPECT_EQ(take_snapshot(scratch_.path("user")), before);
  EXPECT_THAT(run_cudahost({"status"}), ExitsWithSuccess("Nothing is applied"));
}

TEST_F(LinuxApply, EachRollbackRestoresThePreviousChoice) {
  ASSERT_THAT(apply({"--host", "clang++"}), ExitsWithSuccess());
  const std::string first = scratch_.read("home/env.sh");
  ASSERT_THAT(apply({"--host", "g++"}), ExitsWithSuccess());
  ASSERT_THAT(apply({"--host", "g++"}), ExitsWithSuccess("Already applied"));
  EXPECT_THAT(run_cudahost({"status"}), ExitsWithSuccess("over 1 earlier"));
  EXPECT_THAT(run_cudahost({"rollback", "--dry-run"}), ExitsWithSuccess("+export CUDAHOSTCXX=/usr/bin/clang++"));
  ASSERT_THAT(run_cudahost({"rollback"}), ExitsWithSuccess());
  EXPECT_EQ(scratch_.read("home/env.sh"), first);
  ASSERT_THAT(run_cudahost({"rollback"}), ExitsWithSuccess());
  EXPECT_THAT(run_cudahost({"rollback"}), ExitsWithSuccess("Nothing to roll back"));
  EXPECT_TRUE(list_directory(scratch_.path("home/backups")).empty());
}

TEST_F(LinuxApply, AProjectKeepsItsChoiceInItsConfigFileAndBeatsTheUsers) {
  const std::string config = "# ours\r\nHost = 'g++'  # for now\r\narch = 90";
  scratch_.write("app/cudahost.toml", config);
  ASSERT_THAT(apply({"--host", "g++"}), ExitsWithSuccess());
  ASSERT_THAT(apply({"--project", "app", "--host", environment_.find_program("clang++").value().string()}),
              ExitsWithSuccess());
  EXPECT_THAT(scratch_.read("app/cudahost.toml"),
              ::testing::MatchesRegex("# ours\r\nhost = \"clang\\+\\+@[0-9]+\"  # for now\r\narch = 90"));
  EXPECT_EQ(read_default_host("app"), "clang++");
  EXPECT_EQ(read_default_host(), "g++");
  ASSERT_THAT(run_cudahost({"rollback", "--project", "app/"}), ExitsWithSuccess());
  EXPECT_EQ(scratch_.read("app/cudahost.toml"), config);
}

TEST_F(LinuxApply, ALinkedPrivateFileStaysLinkedAndPrivate) {
  const fs::path real = scratch_.write("dotfiles/profile", "export TOKEN=1\n");
  fs::permissions(real, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(real, scratch_.path("user/.profile"));
  ASSERT_THAT(apply({"--host", "g++"}), ExitsWithSuccess());
  EXPECT_TRUE(is_link(scratch_.path("user/.profile")));
  EXPECT_THAT(read_file(real), HasSubstr("env.sh"));
  for (const fs::path& path : {real, scratch_.path("home/backups")}) {
    EXPECT_EQ(fs::status(path).permissions() & (fs::perms::group_all | fs::perms::others_all), fs::perms::none) << path;
  }
}

TEST_F(LinuxApply, RollbackKeepsOthersEditsAndStopsAtAnEditOfTheInsertedText) {
  ASSERT_THAT(apply({"--host", "g++"}), ExitsWithSuccess());
  const std::string applied = scratch_.read("user/.bashrc");
  scratch_.write("user/.bashrc", replace_all(applied, "if [", "true && if ["));
  const Snapshot edited = take_snapshot(scratch_.path("user"));
  EXPECT_THAT(run_cudahost({"status"}), ExitsWithCode(3, ".bashrc was replaced or edited"));
  EXPECT_THAT(run_cudahost({"rollback"}),
              ExitsWithCode(3, "cudahost's own text in " + scratch_.path("user/.bashrc").string()));
  EXPECT_EQ(take_snapshot(scratch_.path("user")), edited);

  scratch_.write("user/.bashrc", "# first\n" + applied);
  EXPECT_THAT(run_cudahost({"status"}), ExitsWithSuccess());
  ASSERT_THAT(run_cudahost({"rollback"}), ExitsWithSuccess());
  EXPECT_EQ(scratch_.read("user/.bashrc"), "# first\nalias ll='ls -l'");
}

TEST_F(LinuxApply, EachKindOfDriftExits3UntilApplyRepairsIt) {
  const Strings command{"--host", install_fake_gcc(scratch_, "tools/g++", 11).string()};
  const auto repair = [&](const std::string& drift) {
    EXPECT_THAT(run_cudahost({"status"}), ExitsWithCode(3, drift));
    EXPECT_THAT(apply(command), ExitsWithSuccess("Applied"));
    EXPECT_THAT(run_cudahost({"status"}), ExitsWithSuccess("nothing has changed"));
  };
  environment_.set("PATH",
                   (install_fake_toolkit(scratch_, "cuda", 13000) / "bin").string() + ":" + environment_.get("PATH"));
  ASSERT_THAT(apply(command), ExitsWithSuccess());
  install_fake_gcc(scratch_, "tools/g++", 9);
  repair("tools/g++, was updated");
  fs::remove(scratch_.path("home/env.sh"));
  repair("env.sh is gone");
  environment_.set("CUDA_PATH", install_fake_toolkit(scratch_, "new", 13020).string());
  repair("CUDA 13.2, ");
  fs::remove_all(scratch_.path("cuda"));
  repair("nvcc, was moved or removed");

  ASSERT_THAT(run_cudahost({"rollback"}), ExitsWithSuccess());
  EXPECT_EQ(take_snapshot(scratch_.path("user")), (Snapshot{{".bashrc", "alias ll='ls -l'"}}));
}

TEST_F(LinuxApply, BadInputGetsOneSentenceAndLeavesNoTrace) {
  scratch_.write("closed/main.cu");
  fs::permissions(scratch_.path("closed"), fs::perms::owner_read | fs::perms::owner_exec);
  const Snapshot before = take_snapshot(scratch_.path());
  const auto expect = [&](const Strings& arguments, int status, const std::string& cause) {
    const ProcessResult process_result = run_cudahost(arguments);
    EXPECT_THAT(process_result, ExitsWithCode(status, cause));
    EXPECT_EQ(split_lines(process_result.errors).size(), 1) << process_result.errors;
    EXPECT_EQ(take_snapshot(scratch_.path()), before) << cause;
  };
  expect({"apply", "--host", "tcc@9"}, 2, "looked in: PATH");
  expect({"verify", "--host", "g++-2"}, 2, "(found: ");
  expect({"apply", "--host", "/bin/true"}, 2, "is no C++ compiler");
  expect({"apply", "--host", "g++", "--cuda", "app"}, 2, "is no CUDA toolkit");
  expect({"exec", "--cuda", "2.3", "--", "true"}, 2, "no CUDA toolkit 2.3 was found");
  expect({"apply", "--host", "g++", "--project", "closed"}, 4, "is read-only");
  expect({"apply", "--host", "g++", "--project", "absent"}, 2, "there is no directory");
  expect({"apply", "--host", "g++", "--project", ""}, 2, "the value is empty");
  expect({"apply", "--host", "g++", "--user", "--machine"}, 2, "exclude each other");
  expect({"apply", "--host", "g++", "--in-place"}, 2, "concern Visual Studio");
  expect({"apply"}, 2, "needs a host");
  EXPECT_THAT(run_cudahost({"apply", "--host", "g++", "--dry-run"}), ExitsWithSuccess("+# begin cudahost"));
  EXPECT_EQ(take_snapshot(scratch_.path()), before);
  fs::permissions(scratch_.path("closed"), fs::perms::owner_all);
}

// Each script runs with the test's own directories substituted for /var/lib and /etc/profile.d.
class LinuxMachineApply : public LinuxApply {
 protected:
  void SetUp() override {
    if (geteuid() != 0 || run({"unshare", "--mount", "true"}).status != 0)
      GTEST_SKIP() << "it takes root to mount directories";
    for (const char* directory : {"lib", "profile.d"}) ensure_directory(scratch_.path(directory));
  }

  [[nodiscard]] ProcessResult run_as_root(const std::string& script) const {
    return run({"unshare", "--mount", "sh", "-ec",
                "mount --bind lib /var/lib; mount --bind profile.d /etc/profile.d; umask 077; " + script, program_});
  }
};

TEST_F(LinuxMachineApply, ReachesLoginShellsAndTakesNothingFromTheUsersFiles) {
  scratch_.write("cudahost.toml", "cuda = 2.3\n");
  ASSERT_THAT(run_as_root("$0 apply --machine --host clang++ --no-verify"), ExitsWithSuccess());
  EXPECT_THAT(run_as_root("bash -lc 'echo $CUDAHOSTCXX'"), ExitsWithSuccess("clang++"));
  EXPECT_FALSE(directory_exists(scratch_.path("home")));
  for (const char* file : {"lib/cudahost/journal.json", "profile.d/cudahost.sh"}) {
    EXPECT_EQ(fs::status(scratch_.path(file)).permissions(), fs::perms(0644)) << file;
  }
  EXPECT_THAT(run_as_root("$0 rollback --all; $0 status"), ExitsWithSuccess("For this machine"));
  ASSERT_THAT(run_as_root("$0 rollback --machine"), ExitsWithSuccess());
  EXPECT_TRUE(list_directory(scratch_.path("profile.d")).empty());
}

TEST_F(LinuxMachineApply, NeverRunsOrTrustsWhatOrdinaryUsersCanWrite) {
  scratch_.write_script("open/g++", "touch " + scratch_.path("ran").string());
  fs::permissions(scratch_.path("open"), fs::perms::all);
  EXPECT_THAT(run_as_root("$0 apply --machine --no-verify --host open/g++"),
              ExitsWithCode(4, "ordinary users can write"));
  EXPECT_THAT(run_as_root("PATH=$PWD/open:$PATH $0 apply --machine --no-verify --host g++"), ExitsWithSuccess());
  EXPECT_FALSE(is_file(scratch_.path("ran")));
  EXPECT_THAT(run_as_root("chmod 777 /var/lib/cudahost; $0 rollback --machine"),
              ExitsWithCode(4, "ordinary users can write"));
}

}  // namespace
}  // namespace cudahost::tests
