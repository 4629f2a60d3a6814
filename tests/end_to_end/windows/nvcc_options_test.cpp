// cl.exe's options and nvcc's modes, under `exec` with clang-cl.
#include <regex>

#include "base/quoting.hpp"
#include "binary/object_producer.hpp"
#include "platform/files.hpp"
#include "shim/msvc/options.hpp"
#include "support/end_to_end.hpp"

namespace cudahost::tests {
namespace {

class SlowNvccOptions : public WindowsTest {
 protected:
  SlowNvccOptions() {
    scratch_.write("my headers/answer.h", "#define ANSWER 42\n");
    scratch_.write("a.cu",
                   "#include \"my headers/answer.h\"\n#ifndef __clang__\n#error not clang\n#endif\n"
                   "__global__ void kernel(int* value) { *value = ANSWER; }\n");
  }

  [[nodiscard]] ProcessResult run_in_exec(std::string_view line) const {
    Strings arguments{"exec", "--host", "clang-cl@22", "--"};
    append(arguments, split_windows_arguments(line));
    return run_cudahost(arguments);
  }
};

TEST_F(SlowNvccOptions, TheTableHasEveryOptionThatClExeLists) {
  const std::string help = run_cudahost({"exec", "--host", "msvc", "--", "cl", "/?"}).output;
  // An option starts a line or the second column. A placeholder or a bracket ends its name.
  const std::regex listed_option(R"((?:\n|  +|\) )(/[A-Za-z?][\w:=+-]*))");
  size_t option_count = 0;
  for (std::sregex_iterator match(help.begin(), help.end(), listed_option), end; match != end; ++match) {
    const std::string option = (*match)[1];
    EXPECT_TRUE(parse_cl_option(Strings{option})) << option;
    ++option_count;
  }
  EXPECT_GT(option_count, 170U);
}

TEST_F(SlowNvccOptions, ClExesSpellingsReachTheHostOrAreRefusedByName) {
  scratch_.write("b.cu", "#include <answer.h>\nstatic_assert(ANSWER == FIRST + SECOND + THIRD, \"\");\n");
  scratch_.write("host.rsp", "/I \"my headers\" /D SECOND#2\r\n");
  scratch_.write("nvcc.txt", R"(-Xcompiler "/wd 4819 /we 4715 /WX /openmp /D FIRST=30 @host.rsp")");
  environment_.set("CL", "/D THIRD=10 /wd 4100");
  EXPECT_THAT(run_in_exec("nvcc -c b.cu --options-file nvcc.txt"), ExitsWithSuccess());
  EXPECT_TRUE(scratch_.read("b.obj").contains("/DEFAULTLIB:libomp.lib"));

  const ProcessResult refused = run_in_exec("nvcc -c a.cu -Xcompiler /Qspectre");
  EXPECT_THAT(refused.output + refused.errors, HasSubstr("does not implement the cl.exe option /Qspectre"));
  EXPECT_EQ(explain(refused).codes, Strings{"host-option-unsupported"});
}

TEST_F(SlowNvccOptions, EachModeOfNvccUsesTheHost) {
  ASSERT_THAT(run_in_exec("nvcc --use-local-env -t 2 -MD -rdc=true -c a.cu"), ExitsWithSuccess());
  EXPECT_THAT(read_object_producer(scratch_.path("a.obj")).value().signature, HasSubstr("clang version 22"));
  EXPECT_THAT(scratch_.read("a.d"), HasSubstr("answer.h"));
  EXPECT_THAT(run_in_exec("nvcc -dlink a.obj -o linked.obj"), ExitsWithSuccess());
  EXPECT_THAT(run_in_exec("nvcc -shared a.obj -o a.dll"), ExitsWithSuccess());
  EXPECT_THAT(run_in_exec("nvcc -M a.cu"), ExitsWithSuccess("answer.h"));
  EXPECT_THAT(run_in_exec("nvcc -E a.cu"), ExitsWithSuccess("*value = 42"));
  ASSERT_THAT(run_in_exec("nvcc -ptx a.cu"), ExitsWithSuccess());
  EXPECT_THAT(scratch_.read("a.ptx"), HasSubstr(".entry"));
}

// As sccache does, which takes the commands from --dryrun and replaces the redirection.
TEST_F(SlowNvccOptions, PreprocessingToAFileGetsTheSameRepairs) {
  const ProcessResult plan = run_in_exec("nvcc --dryrun -c a.cu");
  ASSERT_THAT(plan, ExitsWithSuccess("#$ cudahost-cl.exe "));
  std::string line;
  for (const std::string_view step : split_lines(plan.output)) {
    if (step.contains(" -E ") && line.empty())
      line = std::regex_replace(std::string(step.substr(3)), std::regex(R"(> "[^"]*")"), "");
  }
  const ProcessResult to_stdout = run_in_exec(line);
  ASSERT_THAT(to_stdout, ExitsWithSuccess("*value = 42"));
  ASSERT_THAT(run_in_exec(replace_all(line, " -E ", " -P -Fia.ii ")), ExitsWithSuccess());
  EXPECT_TRUE(scratch_.read("a.ii") == to_stdout.output);
}

}  // namespace
}  // namespace cudahost::tests
