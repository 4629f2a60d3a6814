#include "launch/shells.hpp"

#include <gtest/gtest.h>

#include "platform/process.hpp"
#include "support/random_text.hpp"
#include "support/test_directory.hpp"

namespace cudahost::tests {

TEST(ShellScripts, QuoteForEachReader) {
  const LaunchSettings launch{
      {{Setting::Kind::value, "A", "it's $x \u2019 100%"}, {Setting::Kind::value, "B", "1\n2"}}};
  EXPECT_EQ(format_script(Shell::powershell, launch, {}),
            "$env:A = 'it''s $x ' + [char]0x2019 + ' 100%'\n$env:B = '1\n2'\n");
  EXPECT_EQ(split_lines(format_script(Shell::cmd, launch, {})).at(0), "@set \"A=it's $x \u2019 100%%\"");
  const std::string github = format_script(Shell::github, launch, {});
  const std::string mark(extract_between(github, "B<<", "\n"));
  EXPECT_EQ(github, fmt::format("A=it's $x \u2019 100%\nB<<{0}\n1\n2\n{0}\n", mark));
}

TEST(ShellScripts, GitHubGetsPathThroughItsOwnFile) {
  TestDirectory scratch;
  Environment environment;
  environment.set("PATH", "system");
  environment.set("GITHUB_PATH", scratch.write("path", "earlier\n").string());
  const LaunchSettings launch{{{Setting::Kind::first_directory, "PATH", "second"},
                               {Setting::Kind::first_directory, "PATH", "first"},
                               {Setting::Kind::value, "A", "1"}}};
  EXPECT_EQ(export_settings(Shell::github, launch, environment), "A=1\n");
  EXPECT_EQ(scratch.read("path"), "earlier\nsecond\nfirst\n");
}

TEST(ShellScripts, APosixShellGetsAnyTextBack) {
  const auto shell = Environment::current().find_program("sh");
  // Git for Windows has one, but its lists have another separator.
  if (!shell || Machine().windows) GTEST_SKIP() << "this is no POSIX system";
  RandomText random(5);
  std::string script;
  std::string expected;
  for (int iteration = 0; iteration < 300; ++iteration) {
    const std::string text = "x" + random.make_random_text();
    const std::string lines =
        format_posix_script({{{Setting::Kind::value, "A", text}, {Setting::Kind::first_directory, "B", text}}});
    script += "B=old\n" + lines + lines + "printf '%s\\n' \"$A\" \"$B\"\n";
    expected += fmt::format("{0}\n{0}:old\n", text);
  }
  EXPECT_EQ(capture_output({*shell, {"-c", script}}).output, expected);
}

}  // namespace cudahost::tests
