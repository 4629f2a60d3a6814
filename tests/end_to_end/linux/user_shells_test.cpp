// Real shells, with the choice of `apply` and of `exec`.
#include "launch/shells.hpp"
#include "platform/files.hpp"
#include "support/fake_toolchain_test.hpp"
#include "support/random_text.hpp"
#include "transaction/transaction.hpp"

namespace cudahost::tests {
namespace {

class UserShells : public FakeToolchainTest {
 protected:
  UserShells() {
    environment_.set("NVCC_APPEND_FLAGS", "-DMINE");
    scratch_.write_script("report", R"sh(echo "<$(command -v nvcc) $CUDA_HOME $CUDAHOSTCXX $NVCC_APPEND_FLAGS>")sh");
  }

  [[nodiscard]] std::string format_expected_report(const std::string& toolchain) const {
    return fmt::format("<{0}/cuda/bin/nvcc {0}/cuda {0}/g++ -DMINE -ccbin {0}/g++>", scratch_.path(toolchain));
  }

  void select_shell(const std::string& name) {
    environment_.set("SHELL", environment_.find_program(name).value().string());
  }
};

// NOLINTNEXTLINE(misc-multiple-inheritance): GoogleTest adds parameters to a fixture in this way
class EachShell : public UserShells, public ::testing::WithParamInterface<const char*> {
 protected:
  void SetUp() override {
    if (!environment_.find_program(GetParam())) GTEST_SKIP() << GetParam() << " is not installed";
    select_shell(GetParam());
  }
};

TEST_P(EachShell, GetsTheAppliedChoiceExceptInsideExec) {
  environment_.set("CUDAHOST_HOME", scratch_.path("Jos\u00e9's home! (1)").string());
  const std::string shell = GetParam();
  const ProcessResult applied = run_apply();
  ASSERT_THAT(applied, ExitsWithSuccess());
  EXPECT_EQ(applied.errors, "");

  // tcsh takes -l only as its sole option, and dash reads a start-up file only in a login shell.
  const std::string login = shell == "tcsh" ? "echo ./report | tcsh -l" : shell + " -l -c ./report";
  const std::string interactive = shell == "dash" ? "dash -l -i -c ./report" : shell + " -i -c ./report";
  for (const std::string& line : {login, interactive, fmt::format("bash -lc '{}'", interactive)}) {
    EXPECT_THAT(run({"sh", "-c", line}), ExitsWithSuccess(format_expected_report("applied"))) << line;
    EXPECT_THAT(run_exec({"sh", "-c", line}), ExitsWithSuccess(format_expected_report("other"))) << line;
  }
  ASSERT_THAT(run_cudahost({"rollback"}), ExitsWithSuccess());
  for (const auto& [name, content] : take_snapshot(scratch_.path("user")))
    EXPECT_THAT(content, Not(HasSubstr("begin cudahost"))) << name;
}

TEST_P(EachShell, ReadsAnyTextBackFromItsScript) {
  const std::string name = GetParam();
  const std::map<std::string, Shell> syntaxes{{"fish", Shell::fish}, {"tcsh", Shell::csh}};
  const Shell syntax = syntaxes.contains(name) ? syntaxes.at(name) : Shell::bash;
  RandomText random(7);
  std::string script;
  std::string expected;
  for (int iteration = 0; iteration < 20; ++iteration) {
    const std::string text = "x!a  *`$('\\" + replace_all(random.make_random_text(), "\n", "") + "x";
    const std::string variable = fmt::format("LIST{}", iteration);
    environment_.set(variable, "old");
    script += format_script(
        syntax, {{{Setting::Kind::value, "A", text}, {Setting::Kind::first_directory, variable, text}}}, {});
    script += fmt::format("/usr/bin/printenv A {}\n", variable);
    expected += fmt::format("{0}\n{0}:old\n", text);
  }
  EXPECT_EQ(run({name, scratch_.write("script", script).string()}).output, expected);
}

INSTANTIATE_TEST_SUITE_P(Installed, EachShell, ::testing::Values("bash", "dash", "zsh", "fish", "tcsh"),
                         [](const auto& parameter) { return std::string(parameter.param); });

TEST_F(UserShells, ANewAndANestedZshGetTheChoiceWhenZshenvSetsZdotdir) {
  select_shell("zsh");
  scratch_.write("user/.zshenv", "export ZDOTDIR=$HOME/zsh\n");
  scratch_.write("user/zsh/.zshrc", "export CUDA_HOME=/opt/cuda\n");
  environment_.set("ZDOTDIR", scratch_.path("user/zsh").string());
  ASSERT_THAT(run_apply(), ExitsWithSuccess());
  EXPECT_THAT(run({"zsh", "-c", "./report"}), ExitsWithSuccess(format_expected_report("applied")));
  environment_.set("ZDOTDIR", "");
  for (const char* options : {"-c", "-lic"})
    EXPECT_THAT(run({"zsh", options, "./report"}), ExitsWithSuccess(format_expected_report("applied")));
}

TEST_F(UserShells, AStartupFileThatServesOnlyInteractiveShellsGivesNoWarning) {
  scratch_.write("user/.bashrc", "case $- in *i*) ;; *) return ;; esac\n");
  scratch_.write("user/.cshrc", "if (! $?prompt) exit\n");
  for (const char* shell : {"bash", "tcsh"}) {
    if (!environment_.find_program(shell)) continue;
    select_shell(shell);
    EXPECT_EQ(run_apply().errors, "") << shell;
  }
}

TEST_F(UserShells, AReadOnlyFileOfAnotherShellIsSkippedAndNamed) {
  fs::permissions(scratch_.write("user/.config/fish/config.fish"), fs::perms::owner_read);
  EXPECT_THAT(run_apply(), ExitsWithSuccess("config.fish does not load the choice"));
  EXPECT_THAT(scratch_.read("user/.bashrc"), HasSubstr("begin cudahost"));
}

TEST_F(UserShells, ApplyNamesAShellThatItDoesNotReach) {
  environment_.set("SHELL", "/usr/bin/nu");
  EXPECT_THAT(run_apply(), ExitsWithSuccess("nu, does not get the choice"));
  ASSERT_THAT(run_cudahost({"rollback"}), ExitsWithSuccess());
  select_shell("bash");
  scratch_.write("user/.bashrc", "echo secret\nreturn\n");
  const ProcessResult applied = run_apply({"--json"});
  EXPECT_THAT(applied.output, HasSubstr("a new bash does not get the choice"));
  EXPECT_THAT(applied.output + applied.errors, Not(HasSubstr("secret")));
}

TEST_F(UserShells, ExecSurvivesALoginThatResetsPathWithNoAppliedChoice) {
  scratch_.write("user/.profile", "export PATH=/usr/bin:/bin CUDA_HOME=/opt/cuda\n");
  EXPECT_THAT(run_exec({"bash", "-lc", "./report"}), ExitsWithSuccess(format_expected_report("other")));
  EXPECT_THAT(run_exec({"sh", "-lc", "./report"}), ExitsWithSuccess(format_expected_report("other")));
  EXPECT_THAT(run_exec({"bash", "--login", "-o", "pipefail", "-ic", "$0", "./report"}),
              ExitsWithSuccess(format_expected_report("other")));
  EXPECT_THAT(run_exec({"sh", "-c", "CUDA_HOME=mine bash -c 'echo $CUDA_HOME'"}), ExitsWithSuccess("mine"));
}

TEST_F(UserShells, ExecReadsTheUsersOwnBashEnvAndWinsOverIt) {
  scratch_.write("user/my env", fmt::format("PATH={}:$PATH\necho read\n", scratch_.path("applied/cuda/bin")));
  environment_.set("BASH_ENV", "$HOME/my env");
  EXPECT_THAT(run_exec({"bash", "-c", "./report"}), ExitsWithSuccess("read\n" + format_expected_report("other")));
  EXPECT_THAT(run_exec({program_, "exec", "--", "bash", "-c", "true"}), ExitsWithSuccess("read"));
}

TEST_F(UserShells, TheInnermostExecWinsAndACudahostInsideFollowsIt) {
  ASSERT_THAT(run_apply(), ExitsWithSuccess());
  EXPECT_THAT(run_exec({program_, "exec", "--", "sh", "-lc", "./report"}),
              ExitsWithSuccess(format_expected_report("other")));
  EXPECT_THAT(
      run_exec({program_, "exec", "--cuda", "applied/cuda", "--host", "applied/g++", "--", "bash", "-lc", "./report"}),
      ExitsWithSuccess(format_expected_report("applied")));
}

TEST_F(UserShells, ExecWinsWithAHomeThatItCannotWrite) {
  ASSERT_THAT(run_apply(), ExitsWithSuccess());
  scratch_.write("home/shims", "not a directory");
  EXPECT_THAT(run_exec({"sh", "-c", ". ~/.profile; ./report"}), ExitsWithSuccess(format_expected_report("other")));
}

TEST_F(UserShells, ExecUpgradesTheScriptOfRelease050) {
  ChangeSet change_set;
  change_set.write(scratch_.path("home/env.sh"),
                   "# Written by `cudahost apply`. `cudahost rollback` removes it.\nexport CUDAHOSTCXX=old\n");
  Backups backups(scratch_.path("home"));
  Transaction(scratch_.path("home"))
      .commit(change_set, {{Entry{.files = {backups.record(change_set.edits().at(0))}}}}, backups);

  const Strings shell{"sh", "-c", ". home/env.sh; echo $CUDAHOSTCXX"};
  EXPECT_THAT(run_exec(shell), ExitsWithSuccess("other/g++"));
  EXPECT_EQ(run(shell).output, "old\n");
  EXPECT_THAT(run_cudahost({"status"}).output, Not(HasSubstr("env.sh was")));
  ASSERT_THAT(run_cudahost({"rollback"}), ExitsWithSuccess());
  EXPECT_FALSE(is_file(scratch_.path("home/env.sh")));
}

}  // namespace
}  // namespace cudahost::tests
