#include "base/quoting.hpp"
#include "support/diagnosis.hpp"
#include "support/visual_studio.hpp"

namespace cudahost::tests {
namespace {

class SlowExplainMsbuild : public VisualStudioTest {};

using ExclusiveExplainMsbuild = SlowExplainMsbuild;

TEST_F(ExclusiveExplainMsbuild, AStudioWithoutNvidiasFiles) {
  fs::remove_all(scratch_.path(kTargets) / "BuildCustomizations");
  write_project("app/a.vcxproj");
  const Diagnosis diagnosis = explain(evaluate({"app/a.vcxproj"}));
  ASSERT_EQ(diagnosis.codes, Strings{"props-missing"});
  EXPECT_THAT(Diagnosis(run_cudahost({"doctor", "--json"})).codes, testing::Contains("no-cuda-toolset"));

  Strings fix = diagnosis.command_for();
  fix.emplace_back("--no-verify");
  ASSERT_THAT(run_cudahost(fix), ExitsWithSuccess());
  const ProcessResult after_fix = evaluate({"app/a.vcxproj"});
  EXPECT_THAT(after_fix, ExitsWithSuccess());
  EXPECT_EQ(explain(after_fix).codes, Strings{});
}

TEST_F(SlowExplainMsbuild, AChoiceThatCameWithARepository) {
  scratch_.write("app/kernel.cu", "__global__ void kernel() {}\n");
  write_project("app/a.vcxproj");
  ASSERT_THAT(apply({"--project", "app", "--host", "clang-cl@22"}), ExitsWithSuccess());
  environment_.set("CUDAHOST_HOME", to_windows_path("a teammate"));
  const ProcessResult build = run_msbuild({R"(app\a.vcxproj)"});
  EXPECT_EQ(explain(build).codes, Strings{"choice-not-set-up"});
  const auto foretold = [&] { return Diagnosis(run_cudahost({"doctor", "--json", "app"})).codes; };
  EXPECT_EQ(foretold(), Strings{"choice-not-set-up"});

  const Strings fix = split_windows_arguments(extract_between(build.output, "Run: cudahost apply", " (in that file"));
  ASSERT_THAT(fix, testing::Contains("--project"));
  ASSERT_THAT(apply(fix, "app"), ExitsWithSuccess());
  EXPECT_EQ(foretold(), Strings{});
  EXPECT_THAT(run_msbuild({R"(app\a.vcxproj)"}), ExitsWithSuccess());
}

TEST_F(SlowExplainMsbuild, FindsTheCauseUnderMsbuildsWrapperAsDoctorForetold) {
  scratch_.write("app/kernel.cu", "__global__ void kernel() {}\n");
  write_project("app/a.vcxproj");
  ASSERT_THAT(apply({"--host", "clang-cl@22"}), ExitsWithSuccess());
  const auto build_for = [&](int architecture) {
    environment_.set("NVCC_PREPEND_FLAGS", fmt::format("-arch=sm_{}", architecture));
    const ProcessResult build = run_msbuild({R"(app\a.vcxproj)"});
    Strings codes = explain(build).codes;
    EXPECT_EQ(build.status == 0, codes.empty()) << build.output;
    EXPECT_EQ(Diagnosis(run_cudahost({"doctor", "--json", "app"})).codes, codes);
    return codes;
  };
  EXPECT_EQ(build_for(35), Strings{"arch-unsupported"});
  EXPECT_EQ(build_for(75), Strings{});
}

}  // namespace
}  // namespace cudahost::tests
