#include "launch/shells.hpp"
#include "platform/files.hpp"
#include "support/end_to_end.hpp"
#include "support/fake_installs.hpp"
#include "support/random_text.hpp"

namespace cudahost::tests {
namespace {

using Terminal = EndToEndTest;

TEST_F(Terminal, BashAndZshCompleteCommandsOptionsAndValues) {
  const auto complete_in_bash = [&](const std::string& arguments, const std::string& prefix) {
    const char* script =
        R"sh(. <("$0" completion bash); COMP_WORDS=(cudahost $1 "$2"); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
_cudahost cudahost "$2" "${COMP_WORDS[-2]}"; echo -n "${COMPREPLY[*]}")sh";
    return run({"bash", "-c", script, program_, arguments, prefix}).output;
  };
  EXPECT_EQ(complete_in_bash("", "ro"), "rollback");
  EXPECT_EQ(complete_in_bash("apply --user", "--in"), "--in-place --integrate");
  EXPECT_EQ(complete_in_bash("env --shell", "cm"), "cmake cmd");
  EXPECT_EQ(complete_in_bash("apply --project", ""), "");
  const char* zsh =
      R"sh(compdef() {}; compadd() { print -- $@ }; eval "$($1 completion zsh)"; words=(cudahost status --); CURRENT=3; _cudahost)sh";
  EXPECT_THAT(run({"zsh", "-fc", zsh, "zsh", program_}), ExitsWithSuccess("--machine --json"));
}

TEST_F(Terminal, ColourAppearsOnlyOnATerminalThatWantsIt) {
  // A toolkit with no version limit supports whichever g++ this machine has.
  environment_.set("CUDA_PATH", install_fake_toolkit(scratch_, "cuda", 13000).string());
  environment_.set("TERM", "xterm");
  environment_.set("NO_COLOR", "");
  const Strings terminal_command{"script", "-qec", "'" + program_ + "' list --host g++", "/dev/null"};
  EXPECT_THAT(run(terminal_command), ExitsWithSuccess("\033[32msupported"));
  EXPECT_THAT(run_cudahost({"list", "--host", "g++"}).output, Not(HasSubstr("\033")));
  environment_.set("NO_COLOR", "1");
  EXPECT_THAT(run(terminal_command).output, ::testing::AllOf(HasSubstr("supported"), Not(HasSubstr("\033"))));
}

class PowerShell : public EndToEndTest {
 protected:
  void SetUp() override {
    if (!environment_.find_program("pwsh")) GTEST_SKIP() << "there is no pwsh on PATH";
    environment_.prepend_directories("PATH", {get_cudahost_path().parent_path()});
    environment_.set("POWERSHELL_TELEMETRY_OPTOUT", "1");
  }

  ProcessResult run_script(const std::string& script) {
    return run({"pwsh", "-NoProfile", "-File",
                scratch_.write("script.ps1", "$ErrorActionPreference = 'Stop'\n" + script).string()});
  }
};

TEST_F(PowerShell, CompletesCommandsOptionsValuesAndPaths) {
  const ProcessResult process_result = run_script(R"ps(cudahost completion powershell | Out-String | Invoke-Expression
foreach ($line in 'ro', 'apply --user --in', 'env --shell cm', 'verify --junit ') {
  "$((TabExpansion2 "cudahost $line" ($line.Length + 9)).CompletionMatches.CompletionText)"
})ps");
  EXPECT_THAT(process_result, ExitsWithSuccess("rollback\n--in-place --integrate\ncmake cmd\n"));
  EXPECT_THAT(process_result.output, HasSubstr("./script.ps1"));
}

TEST_F(PowerShell, RoundTripsAnyText) {
  RandomText random(6);
  std::string script;
  std::string expected;
  for (int iteration = 0; iteration < 300; ++iteration) {
    const std::string text = "x\u2019" + random.make_random_text();
    script +=
        format_script(Shell::powershell, {{{Setting::Kind::value, "A", text}}}, {}) + "[Console]::WriteLine($env:A)\n";
    expected += text + '\n';
  }
  EXPECT_EQ(run_script(script).output, expected);
}

TEST_F(PowerShell, TheScriptsParseAndNameAMissingVisualStudio) {
  for (const char* name : {"run.ps1", "test.ps1"}) {
    EXPECT_THAT(run({"pwsh", "-NoProfile", "-File", (get_repository_root() / "scripts" / name).string()}),
                ExitsWithCode(1, "Install Visual Studio 2022"));
  }
}

}  // namespace
}  // namespace cudahost::tests
