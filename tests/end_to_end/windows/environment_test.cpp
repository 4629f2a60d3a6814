// Consoles, process trees and accounts, which behave differently on Windows.
#include "platform/files.hpp"
#include "support/visual_studio.hpp"

namespace cudahost::tests {
namespace {

using SlowWindowsEnvironment = VisualStudioTest;
using ExclusiveWindowsEnvironment = VisualStudioTest;

TEST_F(SlowWindowsEnvironment, CmdReadsANonAsciiValueBack) {
  ensure_directory(scratch_.path("caf\u00e9"));
  scratch_.write("caf\u00e9/greet.cmd", "@echo found\r\n");
  variables_["DIRECTORY"] = to_windows_path("caf\u00e9");
  scratch_.write("test.cmd", fmt::format("@set \"PATH=%PATH%;%DIRECTORY%\"\r\n@\"{}\" env --shell cmd >settings.cmd\r\n"
                                         "@call settings.cmd\r\n@greet\r\n",
                                         program_));
  EXPECT_THAT(run({"cmd", "/c", "test.cmd"}), ExitsWithSuccess("found"));
  EXPECT_THAT(scratch_.read("settings.cmd"), Not(HasSubstr("caf\u00e9")));
}

TEST_F(SlowWindowsEnvironment, TheDescendantsOfExecDoNotOutliveItsTermination) {
  scratch_.write("child.cmake",
                 "file(TOUCH started)\nexecute_process(COMMAND cmake -E sleep 4)\nfile(TOUCH survived)\n");
  scratch_.write("parent.cmake", fmt::format("execute_process(COMMAND [[{}]] exec -- cmd /c cmake -P child.cmake\n"
                                             "                COMMAND cmake -P terminate.cmake)\n",
                                             to_windows_path("to-terminate.exe")));
  scratch_.write(
      "terminate.cmake",
      "foreach(attempt RANGE 300)\nif(NOT EXISTS started)\nexecute_process(COMMAND cmake -E sleep 0.1)\nendif()\n"
      "endforeach()\nexecute_process(COMMAND taskkill /f /im to-terminate.exe OUTPUT_QUIET)\n"
      "execute_process(COMMAND cmake -E sleep 5)\n");
  fs::copy(program_.starts_with("Z:") ? replace_all(program_.substr(2), "\\", "/") : program_,
           scratch_.path("to-terminate.exe"));
  ASSERT_THAT(run({"cmake", "-P", "parent.cmake"}), ExitsWithSuccess());
  EXPECT_TRUE(is_file(scratch_.path("started")));
  EXPECT_FALSE(is_file(scratch_.path("survived")));
}

TEST_F(SlowWindowsEnvironment, OnlyAChosenToolkitReplacesThatOfAProject) {
  write_project("a.vcxproj");
  const auto get_nvcc = [&](Strings arguments) {
    append(arguments, {"--", "msbuild", "a.vcxproj", "-getProperty:CudaToolkitNvccPath"});
    return run_cudahost(arguments);
  };
  EXPECT_THAT(get_nvcc({"exec", "--cuda", "13.5"}), ExitsWithSuccess(R"(v13.5\bin\nvcc.exe)"));
  write_project("a.vcxproj", {.props = R"($(VCTargetsPath)\BuildCustomizations\CUDA 13.5.props)"});
  EXPECT_THAT(get_nvcc({"exec"}), ExitsWithSuccess(R"(v13.5\bin\nvcc.exe)"));
}

TEST_F(ExclusiveWindowsEnvironment, TheMachineCannotChooseACompilerInAUsersProfile) {
  const std::string profile(trim_whitespace(run({"cmd", "/c", "echo %USERPROFILE%"}).output));
  const TemporaryDirectory directory(to_native_path(profile));
  write_file(directory.path() / "clang-cl.exe", "not a program");
  const std::string compiler = fmt::format(R"({}\{}\clang-cl.exe)", profile, directory.path().filename());
  EXPECT_THAT(apply({"--machine", "--host", compiler}), ExitsWithCode(4, "ordinary users can write"));
}

}  // namespace
}  // namespace cudahost::tests
