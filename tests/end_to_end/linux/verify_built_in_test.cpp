#include "platform/files.hpp"
#include "support/verify_fixture.hpp"

namespace cudahost::tests {
namespace {

using SlowVerifyBuiltIn = RealVerifyTest;

TEST_F(SlowVerifyBuiltIn, BuildsEverySampleAndRunsItsHostHalf) {
  const VerifyResult result = verify({"--build-dir", "kept"});
  EXPECT_THAT(result.process_result, ExitsWithSuccess("[10/"));
  for (const fs::path& manifest : glob_paths(get_repository_root(), "samples/*/sample.json")) {
    if (read_file(manifest).contains("\"opencl\"")) continue;
    const SampleResult& sample = result[manifest.parent_path().filename().string()];
    EXPECT_EQ(sample.verdict, TestStatus::not_run_on_gpu) << sample.log;
    EXPECT_THAT(sample.log, HasSubstr("host half: passed"));
    EXPECT_THAT(sample.format_summary(), HasSubstr("objects by GCC"));
    EXPECT_TRUE(is_program(scratch_.path("kept") / sample.name / sample.name));
  }
  EXPECT_GT(result.reports[0].find_cpu_reference_ms().value_or(0), 0);
  EXPECT_THAT(run({"./driver_api"}, "kept/driver_api"), ExitsWithCode(77, "host half: passed"));
}

TEST_F(SlowVerifyBuiltIn, NamesABridgedToolchainAndTheCompilerOfEachObject) {
  const VerifyResult result = verify(
      {"--cuda", find_test_toolkit("cuda-12.9"), "--host", find_test_compiler("icpx"), "--filter", "mixed_sources"});
  EXPECT_THAT(result.process_result, ExitsWithSuccess());
  EXPECT_EQ(result.reports[0].toolchain.support_status, SupportStatus::bridged);
  EXPECT_THAT(result.reports[0].toolchain.description, HasSubstr("repair"));
  ASSERT_EQ(result["mixed_sources"].objects.size(), 2U);
  for (const CompiledObject& object : result["mixed_sources"].objects)
    EXPECT_THAT(object.get_signature(), HasSubstr("Intel(R) oneAPI"));
}

TEST_F(SlowVerifyBuiltIn, RunsTheOpenClSamplesOnAnyDeviceAndSkipsThemWithNone) {
  const VerifyResult result = verify({"--filter", "opencl", "--bundle", "bundle"});
  EXPECT_EQ(result.get_verdicts(), (Verdicts{{"opencl_devices", "passed"}, {"opencl_kernel", "passed"}}))
      << result.process_result.output;

  ensure_directory(scratch_.path("no drivers"));
  environment_.set("OCL_ICD_VENDORS", scratch_.path("no drivers").string());
  const VerifyResult bare = verify({"bundle"});
  EXPECT_THAT(bare.process_result, ExitsWithCode(1, "nothing was checked"));
  EXPECT_THAT(bare["opencl_kernel"].detail, HasSubstr("OpenCL"));
}

TEST_F(SlowVerifyBuiltIn, RunsAndBundlesAProgramThatNeedsIntelsRuntime) {
  scratch_.write("app/main.cpp", "int main() {}\n");
  scratch_.write(
      "app/sample.json",
      R"({"runs_without_gpu": true, "nvcc_flags": ["-Xcompiler=-shared-intel", "-Xlinker=--no-as-needed"]})");
  EXPECT_THAT(verify({"app", "--host", find_test_compiler("icpx"), "--bundle", "bundle"}).process_result,
              ExitsWithSuccess());
  EXPECT_THAT(glob_paths(scratch_.path(), "bundle/lib/libi*"), Not(::testing::IsEmpty()));
  EXPECT_EQ(verify({"bundle"})["app"].verdict, TestStatus::passed);
}

}  // namespace
}  // namespace cudahost::tests
