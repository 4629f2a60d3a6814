#include "platform/files.hpp"
#include "support/fake_driver.hpp"

namespace cudahost::tests {
namespace {

class VerifyInParallel : public FakeDriverVerifyTest {
 protected:
  VerifyInParallel() { environment_.set("SHARED", scratch_.write("shared/log").parent_path().string()); }

  // A shell command that waits up to 20 s for a file in the directory that all programs share.
  static std::string format_wait_command(const std::string& name) {
    return fmt::format("timeout 20 sh -c 'until [ -e $SHARED/{} ]; do sleep 0.05; done'", name);
  }

  // Each program passes only while the other is running, and logs its devices.
  void write_meeting_samples() {
    for (const auto& [name, other] : {std::pair("a", "b"), std::pair("b", "a")}) {
      write_sample(std::string("tree/") + name,
                   fmt::format("echo \"devices $CUDA_VISIBLE_DEVICES.\"; touch $SHARED/{}; {}", name,
                               format_wait_command(other)));
    }
  }

  void write_logging_sample(const std::string& name, const std::string& seconds) {
    write_sample("tree/" + name,
                 fmt::format("echo +{0} >>$SHARED/log; sleep {1}; echo -{0} >>$SHARED/log", name, seconds));
  }

  void expect_passed_at_first_run(const VerifyResult& result) {
    EXPECT_THAT(result.process_result, ExitsWithSuccess());
    for (const SampleResult& sample : result.reports.at(0).samples) {
      EXPECT_EQ(sample.verdict, TestStatus::passed) << sample.log;
      EXPECT_EQ(sample.concurrent_result, "");
    }
    fs::remove(scratch_.path("shared/a"));
    fs::remove(scratch_.path("shared/b"));
  }
};

TEST_F(VerifyInParallel, SpreadsProgramsOverTheGpusOfOneModel) {
  add_gpus("90, 80, 90");
  write_meeting_samples();
  const VerifyResult built = verify({"tree", "--jobs", "4", "--bundle", "bundle"});
  expect_passed_at_first_run(built);
  EXPECT_THAT(built["a"].log + built["b"].log, ::testing::AllOf(HasSubstr("devices ."), HasSubstr("devices 2,1,0.")));
  EXPECT_EQ(built.reports[0].format_configuration(),
            "sm_90, sm_80, run on 2 x GPU 9 and GPU 8, driver 580.65.06 for CUDA 13.0");

  environment_.set("CUDA_VISIBLE_DEVICES", "GPU-c,GPU-a,GPU-b");
  const VerifyResult bundled = parse_verify_result(run_cudahost({"verify", "bundle", "--jobs", "4", "--json"}));
  expect_passed_at_first_run(bundled);
  EXPECT_THAT(bundled["a"].log + bundled["b"].log, HasSubstr("devices GPU-b,GPU-a,GPU-c."));
}

TEST_F(VerifyInParallel, TheRunAloneGivesTheVerdict) {
  add_gpus("90");
  write_sample("tree/hog", "touch $SHARED/busy; " + format_wait_command("tried") + "; rm $SHARED/busy");
  write_sample("tree/victim", "[ -e $SHARED/tried ] && exit; " + format_wait_command("busy") +
                                  "; echo error: out of memory; touch $SHARED/tried; exit 1");
  // It would pass if its second run found the output of the first.
  write_sample("tree/wrong", "[ -e output ] || [ -s input ] && exit; touch output; echo 1 >input; exit 1");
  scratch_.write("tree/wrong/input");
  for (const Strings& arguments : {Strings{"tree", "--cuda", "./toolkit", "--bundle", "bundle"}, Strings{"bundle"}}) {
    Strings command{"verify", "--jobs", "4", "--json"};
    append(command, arguments);
    const VerifyResult result = parse_verify_result(run_cudahost(command));
    EXPECT_EQ(result.get_verdicts(), (Verdicts{{"hog", "passed"}, {"victim", "passed"}, {"wrong", "failed"}}));
    EXPECT_THAT(result["victim"].format_summary(), HasSubstr("beside other work, failed: exit status 1: error: out"));
    EXPECT_EQ(result.reports[0].timeline.back().activity, Activity::run_alone);
    fs::remove(scratch_.path("shared/tried"));
  }
}

TEST_F(VerifyInParallel, ATimeoutOrAWaiverBesideOtherWorkIsNoVerdict) {
  add_gpus("90");
  write_sample("tree/slow", "[ -e $SHARED/slow ] && exit; touch $SHARED/slow; exec sleep 600");
  write_sample(
      "tree/waives",
      "[ -e $SHARED/waives ] && exit; touch $SHARED/waives; until [ -e $SHARED/slow ]; do sleep 0.05; done; exit 2");
  scratch_.write("tree/waives/sample.json", R"({"can_waive": true})");
  const VerifyResult result = verify({"tree", "--jobs", "4", "--timeout", "2"});
  EXPECT_EQ(result.get_verdicts(), (Verdicts{{"slow", "passed"}, {"waives", "passed"}}));
  EXPECT_THAT(result["slow"].concurrent_result, HasSubstr("exceeded --timeout"));
}

TEST_F(VerifyInParallel, OnePassAloneDoesNotClearAFailureThatContentionCannotExplain) {
  add_gpus("90");
  // Each fails in the runs whose numbers match its pattern. The first runs wait for each other.
  const auto write_counting_sample = [&](const std::string& name, const char* pattern, const char* failure) {
    write_sample("tree/" + name,
                 fmt::format("echo >>$SHARED/{0}; {1}; {2}; case $(wc -l <$SHARED/{0}) in {3}) {4};; esac", name,
                             format_wait_command("race"), format_wait_command("conflict"), pattern, failure));
  };
  write_counting_sample("race", "1", "echo Mismatch at index 7; exit 1");
  write_counting_sample("conflict", "1", "exit 1");
  write_counting_sample("flaky", "1|4", "exit 1");
  const VerifyResult result = verify({"tree", "--jobs", "4"});
  EXPECT_EQ(result.get_verdicts(), (Verdicts{{"conflict", "passed"}, {"flaky", "failed"}, {"race", "failed"}}));
  EXPECT_THAT(result["race"].detail, HasSubstr("Mismatch at index 7; it failed only beside other work"));
  EXPECT_THAT(result["flaky"].detail, HasSubstr("intermittent, and came in run 3"));
  EXPECT_THAT(result["conflict"].log, HasSubstr("Runs alone: 10,"));
}

TEST_F(VerifyInParallel, DoesNotRepeatAFailureThatWasAlone) {
  add_gpus("90");
  write_sample("only", "echo ran >>$SHARED/log; exit 1");
  EXPECT_THAT(verify_as_text({"only", "--jobs", "4"}), ExitsWithCode(1));
  EXPECT_EQ(scratch_.read("shared/log"), "ran\n");
}

TEST_F(VerifyInParallel, RunsOneAtATimeWhenTheManifestTheOptionOrTheGpuAsks) {
  const auto expect_no_overlap = [&](const Strings& arguments) {
    scratch_.write("shared/log");
    EXPECT_THAT(verify_as_text(arguments), ExitsWithSuccess("2 passed"));
    EXPECT_THAT(scratch_.read("shared/log"), ::testing::AnyOf("+a\n-a\n+b\n-b\n", "+b\n-b\n+a\n-a\n"));
  };
  write_logging_sample("a", "0.3");
  write_logging_sample("b", "0.3");
  add_gpus("90", 3);
  expect_no_overlap({"tree", "--jobs", "4"});
  add_gpus("90");
  expect_no_overlap({"tree", "--jobs", "4", "--serial"});
  scratch_.write("tree/a/sample.json", R"({"exclusive_gpu": true})");
  expect_no_overlap({"tree", "--jobs", "4"});
}

TEST_F(VerifyInParallel, RunsACMakeProgramWhileTheBuildContinues) {
  add_gpus("90");
  // `rest` ends only when `early` and `stale` have run. Then it changes what `stale` reads.
  scratch_.write("tree/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(tree C)
foreach(name early stale)
  add_executable(${name} ${name}.c)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/${name}_directory)
  file(WRITE ${CMAKE_BINARY_DIR}/${name}_directory/input good)
endforeach()
add_custom_target(rest ALL sh ${CMAKE_SOURCE_DIR}/rest.sh))");
  scratch_.write("tree/rest.sh",
                 fmt::format("{} && {} && [ ! -e early_directory/output ] && echo bad >stale_directory/input",
                             format_wait_command("early"), format_wait_command("stale")));
  for (const std::string name : {"early", "stale"}) {
    scratch_.write("tree/" + name + ".c",
                   "#include <stdlib.h>\nint main() { return !!system(\"grep -q good input && "
                   "touch output && echo ran >>$SHARED/" +
                       name + "\"); }");
  }
  const VerifyResult result = verify({"tree", "--jobs", "4"});
  EXPECT_EQ(result.get_verdicts(), (Verdicts{{"early", "passed"}, {"stale", "failed"}}))
      << result.process_result.output;
  EXPECT_EQ(scratch_.read("shared/early"), "ran\n");
}

TEST_F(VerifyInParallel, StartsTheSampleThatTookLongestFirst) {
  add_gpus("90");
  write_logging_sample("a", "0");
  write_logging_sample("b", "1");
  scratch_.write(fs::path(environment_.get("CUDAHOST_HOME")) / "cache/durations.json", "{\"a\": damaged");
  for (int round = 0; round < 2; ++round) ASSERT_THAT(verify_as_text({"tree", "--jobs", "1"}), ExitsWithSuccess());
  EXPECT_EQ(scratch_.read("shared/log"), "+a\n-a\n+b\n-b\n+b\n-b\n+a\n-a\n");
}

}  // namespace
}  // namespace cudahost::tests
