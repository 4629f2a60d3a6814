#include "support/verify_fixture.hpp"
#include "verify/copying.hpp"

namespace cudahost::tests {
namespace {

class Matrix : public FakeToolkitVerifyTest {
 protected:
  Matrix() {
    copy_directory(scratch_.path("toolkit"), scratch_.path("older"));
    scratch_.write("older/include/cuda_runtime_api.h", "#define CUDART_VERSION 12080\n");
    copy_directory(scratch_.path("toolkit"), scratch_.path("refusing"));
    scratch_.write("refusing/include/cuda_runtime_api.h", "#define CUDART_VERSION 12060\n");
    scratch_.write("refusing/include/crt/host_config.h", "#error -- unsupported GNU version!\n");
    write_sample("timed", "echo 'cpu reference: 1.250 ms'; exit 77");
    scratch_.write("timed/sample.json", R"({"runs_without_gpu": true})");
  }

  [[nodiscard]] ProcessResult run_matrix(const Strings& extra_arguments) const {
    Strings arguments{"matrix", "--cuda", "./toolkit", "--cuda", "./older", "--cuda", "./refusing", "--host", "g++"};
    append(arguments, extra_arguments);
    return run_cudahost(arguments);
  }
};

TEST_F(Matrix, ShowsEveryToolchainWithItsTimes) {
  const ProcessResult process_result = run_matrix({"timed", "--html", "grid.html"});
  EXPECT_THAT(process_result, ExitsWithSuccess("Compile time"));
  EXPECT_THAT(
      process_result.output,
      ::testing::ContainsRegex("13.0 +g\\+\\+@[0-9.]+ +supported +1 built, not run on a GPU +[0-9.]+ s +1.25 ms"));
  EXPECT_THAT(process_result.output, ::testing::ContainsRegex("12.6 +g\\+\\+@[0-9.]+ +broken +nothing built"));
  EXPECT_THAT(process_result.output, HasSubstr("unsupported GNU version"));
  EXPECT_THAT(scratch_.read("grid.html"),
              ::testing::AllOf(HasSubstr("<th>CUDA 13.0<br>"), HasSubstr("<th>CUDA 12.8<br>")));
}

TEST_F(Matrix, FailsWhenOneToolchainDoesAndStillBuildsTheRest) {
  scratch_.write_script("toolkit/bin/nvcc", "echo 'nvcc fatal   : no'; exit 1");
  const VerifyResult result = parse_verify_result(run_matrix({"timed", "--json"}));
  EXPECT_THAT(result.process_result, ExitsWithCode(1));
  ASSERT_EQ(result.reports.size(), 3U);
  EXPECT_EQ(result.reports[0].format_totals(), "1 failed");
  EXPECT_EQ(result.reports[1].count_samples(TestStatus::not_run_on_gpu), 1U);
}

TEST_F(Matrix, ListsTheWorkingToolchainsAsGitHubJobs) {
  const ProcessResult process_result = run_matrix({"--format", "github", "--shards", "2"});
  EXPECT_THAT(process_result, ExitsWithSuccess("Left out CUDA 12.6"));
  EXPECT_THAT(
      process_result.output,
      ::testing::MatchesRegex(
          R"(\{"include":\[(\{"cuda":"1[23].[08]","host":"g\+\+@[0-9.]+","name":"[^"]+","shard":"[12]/2"\},?){4}\]\}.)"));
  EXPECT_THAT(run_matrix({"--format", "github", "--shards", "200"}), ExitsWithCode(2, "256"));
}

}  // namespace
}  // namespace cudahost::tests
