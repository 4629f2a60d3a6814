// Real CMake, Ninja and Make, in a directory whose record of the CUDA compiler is written by the test.
#include "base/quoting.hpp"
#include "platform/files.hpp"
#include "support/fake_toolchain_test.hpp"

namespace cudahost::tests {
namespace {

class StaleDirectory : public FakeToolchainTest {
 protected:
  StaleDirectory() {
    scratch_.write(
        "app/CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.25)\nproject(app NONE)\nenable_testing()\nadd_subdirectory(sub)\n");
    scratch_.write("app/sub/CMakeLists.txt");
    scratch_.write("app/presets/base.json", R"({"version": 7,
      "configurePresets": [{"name": "base", "hidden": true, "generator": "Ninja", "environment": {"OUT": "out"},
                            "binaryDir": "${sourceDir}/$env{OUT}/${presetName}"},
                           {"name": "dev", "inherits": "base"}],
      "buildPresets": [{"name": "base", "hidden": true, "configurePreset": "dev"}]})");
    scratch_.write("app/CMakePresets.json", R"({"version": 7, "include": ["$penv{PRESETS}/base.json"],
      "testPresets": [{"name": "check", "configurePreset": "dev"}],
      "workflowPresets": [{"name": "all", "steps": [{"type": "configure", "name": "dev"}]}]})");
    scratch_.write("app/CMakeUserPresets.json",
                   R"({"version": 7, "buildPresets": [{"name": "mine", "inherits": ["base"]}]})");
    environment_.set("PRESETS", "presets");
  }

  void record_toolchain(const fs::path& directory, const std::string& toolchain) {
    const fs::path system_file = glob_paths(scratch_.path(directory), "CMakeFiles/*/CMakeSystem.cmake").at(0);
    write_file(
        system_file.parent_path() / "CMakeCUDACompiler.cmake",
        fmt::format("set(CMAKE_CUDA_COMPILER \"{0}/cuda/bin/nvcc\")\nset(CMAKE_CUDA_HOST_COMPILER \"{0}/g++\")\n",
                    scratch_.path(toolchain)));
  }

  // Each line must be refused while `directory` has the other toolchain, and must work once it has exec's.
  void expect_refused_only_if_stale(const fs::path& directory, const Strings& lines) {
    record_toolchain(directory, "applied");
    for (const std::string& line : lines) {
      const ProcessResult result = run_exec({"sh", "-c", line}, "app");
      EXPECT_NE(result.status, 0) << line;
      EXPECT_THAT(result.errors, HasSubstr(scratch_.path(directory).string() + " was configured for")) << line;
    }
    record_toolchain(directory, "other");
    EXPECT_THAT(run_exec({"sh", "-ec", fmt::format("({})", join_strings(lines, "); ("))}, "app"), ExitsWithSuccess());
  }
};

TEST_F(StaleDirectory, IsFoundThroughPresetsAndEveryPathOfCMakeAndNinja) {
  ASSERT_THAT(run({"cmake", "--preset", "dev"}, "app"), ExitsWithSuccess());
  expect_refused_only_if_stale(
      "app/out/dev", {"cmake --preset dev", "cd .. && cmake -S app --preset=dev", "cd .. && cmake --preset dev app",
                      "cmake --build --preset mine", "cmake --workflow --preset all", "ctest --preset check",
                      "cmake -S. -Bout/dev", "cmake -D A=1 out/dev", "cd out/dev && cmake ../..",
                      "env A=1 nice cmake --build out/dev -- -v", "cmake -E chdir out/dev ninja", "ninja -vC out/dev",
                      "ctest --test-dir out/dev/sub", "bash -lc 'cd out/dev && ninja'"});
}

TEST_F(StaleDirectory, IsFoundThroughMakeAndItsRecursion) {
  ASSERT_THAT(run({"cmake", "-B", "out/make", "-G", "Unix Makefiles"}, "app"), ExitsWithSuccess());
  scratch_.write("app/Makefile", "recursive:\n\t$(MAKE) -C out/make\nwrapped:\n\tcmake --build out/make\n");
  expect_refused_only_if_stale(
      "app/out/make", {"make -C out -sC make", "make --directory=out/make/sub", "make recursive", "make wrapped"});
  record_toolchain("app/out/make", "applied");
  EXPECT_THAT(run_exec({"make", "recursive"}, "app"), ExitsWithCode(2, "cmake --fresh"));
  EXPECT_THAT(run_exec({environment_.find_program("cmake").value().string(), "--build", "app/out/make"}),
              ExitsWithCode(2, "cmake --fresh"));
}

TEST_F(StaleDirectory, DoesNotStopACommandThatReplacesOrIgnoresIt) {
  ASSERT_THAT(run({"cmake", "--preset", "dev"}, "app"), ExitsWithSuccess());
  for (const char* line :
       {"cd out/dev && cmake --version && ninja --version && cmake -E true", "cmake --preset dev -B elsewhere",
        "cmake --fresh --preset dev && ninja -C out/dev", "rm -r out && cmake --preset dev"}) {
    record_toolchain("app/out/dev", "applied");
    EXPECT_THAT(run_exec({"sh", "-c", line}, "app"), ExitsWithSuccess()) << line;
  }
  EXPECT_THAT(scratch_.read("app/out/dev/CMakeCache.txt"), Not(HasSubstr("shims")));
}

TEST_F(StaleDirectory, AWrapperPassesEverythingOnAndEndsALoopOfWrappers) {
  // Like a version manager's, this one runs the next ninja on PATH.
  scratch_.write_script("manager/ninja", R"sh(PATH=$(echo "$PATH" | sed 's,[^:]*/manager:,,') exec ninja "$@")sh");
  scratch_.write_script("real/ninja", R"sh(printf '<%s>' "$@"; exit 7)sh");
  environment_.prepend_directories("PATH", {scratch_.path("manager"), scratch_.path("real")});
  EXPECT_THAT(run_exec({"timeout", "20", "ninja", "", "[a,b]", "--", "--host"}),
              ExitsWithCode(7, "<><[a,b]><--><--host>"));
  const std::string wrapper(trim_whitespace(run_exec({"sh", "-c", "command -v ninja"}).output));
  EXPECT_THAT(wrapper, HasSubstr("shims"));
  EXPECT_THAT(run({wrapper, "outside"}), ExitsWithCode(7, "<outside>"));
}

TEST_F(StaleDirectory, IsFoundByAMakeThatNoWrapperStarted) {
  ASSERT_THAT(run({"cmake", "-B", "out/make", "-G", "Unix Makefiles"}, "app"), ExitsWithSuccess());
  const std::string cmake = environment_.find_program("cmake").value().string();
  const std::string make = environment_.find_program("make").value().string();
  expect_refused_only_if_stale("app/out/make", {cmake + " --build out/make", make + " -C out/make/sub"});

  environment_.set("MAKEFILES", scratch_.write("own.mk").string());
  expect_refused_only_if_stale("app/out/make", {make + " -C out/make"});
  environment_.set("MAKEFILES", "");

  scratch_.write("plain/Makefile", "all:\n\t@echo '<$(MAKEFILE_LIST)>'\nMakefile: ;\n%: force\n\t@echo $@\nforce: ;\n");
  const Strings command{"sh", "-c", make + " -s"};
  EXPECT_EQ(run_exec(command, "plain").output, run(command, "plain").output);
}

TEST_F(StaleDirectory, IsFoundAfterANinjaOrACMakeThatNoWrapperStarted) {
  ASSERT_THAT(run({"cmake", "--preset", "dev"}, "app"), ExitsWithSuccess());
  const std::string cmake = environment_.find_program("cmake").value().string();
  const std::string ninja = environment_.find_program("ninja").value().string();
  expect_refused_only_if_stale("app/out/dev",
                               {cmake + " --build out/dev", ninja + " -C out/dev", cmake + " --preset dev"});

  record_toolchain("app/out/dev", "applied");
  scratch_.write_script("elsewhere/build.sh", ninja + " -C ../app/out/dev");
  EXPECT_THAT(run_exec({"./build.sh"}, "elsewhere"), ExitsWithCode(2, "cmake --fresh"));
  environment_.set("BUILD", scratch_.path("app/out/dev").string());
  EXPECT_THAT(run_exec({"sh", "-c", ninja + " -C $BUILD"}, "elsewhere"), ExitsWithCode(2, "cmake --fresh"));
  EXPECT_THAT(run_exec({"cat", "out/dev/build.ninja"}, "app"), ExitsWithSuccess());
  EXPECT_THAT(run_exec({"cp", "-r", "out", "../copy"}, "app"), ExitsWithSuccess());
  EXPECT_THAT(run_exec({"sh", "-c", "echo failed; exit 7"}, "app"), ExitsWithCode(7, "failed"));
  EXPECT_THAT(run_exec({"sh", "-c", "trap 'kill $!; exit 9' TERM; sleep 20 & kill $PPID; wait"}, "app"),
              ExitsWithCode(9, ""));
}

// Its build takes as long as a short compile.
class SlowlyBuiltDirectory : public StaleDirectory {
 protected:
  void SetUp() override {
    StaleDirectory::SetUp();
    scratch_.write("app/sub/CMakeLists.txt", "add_custom_target(work ALL sleep 0.5)\n");
    ASSERT_THAT(run({"cmake", "--preset", "dev"}, "app"), ExitsWithSuccess());
    record_toolchain("app/out/dev", "applied");
  }

  std::string ninja_ = environment_.find_program("ninja").value_or("ninja").string();
};

TEST_F(SlowlyBuiltDirectory, IsFoundWhereNothingNamesIt) {
  scratch_.write("elsewhere/empty");
  for (const std::string& line : {ninja_ + " -C ../a*/out/dev", "cd ../a*/out/dev && exec " + ninja_})
    EXPECT_THAT(run_exec({"sh", "-c", line}, "elsewhere"), ExitsWithCode(2, "out/dev was configured for")) << line;
  record_toolchain("app/out/dev", "other");
  EXPECT_THAT(run_exec({"sh", "-c", ninja_ + " -C ../a*/out/dev"}, "elsewhere"), ExitsWithSuccess());
}

TEST_F(SlowlyBuiltDirectory, MayBeBuiltByAnInnerExecOrByAnotherCommandMeanwhile) {
  const std::string cudahost = quote_for_shell(get_cudahost_path().string());
  const auto format_exec = [&](const char* toolchain) {
    return fmt::format("{0} exec --cuda ../{1}/cuda --host ../{1}/g++ --", cudahost, toolchain);
  };
  EXPECT_THAT(run_exec({"sh", "-c", format_exec("applied") + " ninja -C out/dev"}, "app"), ExitsWithSuccess());
  const std::string parallel_commands = fmt::format(
      "{} sh -c 'touch started; until [ -e ended ]; do sleep 0.05; done' & "
      "until [ -e started ]; do sleep 0.05; done; ninja -C out/dev; touch ended; wait $!",
      format_exec("other"));
  EXPECT_THAT(run({"sh", "-c", parallel_commands}, "app"), ExitsWithSuccess());
}

TEST_F(StaleDirectory, TheWatchingProcessEndsAsItsCommandDoes) {
  EXPECT_THAT(run_exec({"sh", "-c", "trap 'kill $!; exit 9' USR1; sleep 20 & kill -USR1 $PPID; wait"}),
              ExitsWithCode(9, ""));
  EXPECT_THAT(run_exec({"sh", "-c", "kill -KILL $PPID; sleep 1; echo survived"}).output, Not(HasSubstr("survived")));
  EXPECT_THAT(run_exec({"sh", "-c", "kill -TERM $$"}), ExitsWithCode(143, ""));
}

}  // namespace
}  // namespace cudahost::tests
