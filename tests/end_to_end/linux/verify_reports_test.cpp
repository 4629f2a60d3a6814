#include "platform/files.hpp"
#include "support/verify_fixture.hpp"

namespace cudahost::tests {
namespace {

class VerifyReports : public FakeToolkitVerifyTest {
 protected:
  void write_shard(const std::string& shard, const std::string& file) {
    scratch_.write(file, verify({"tree", "--shard", shard}).process_result.output);
  }
};

TEST_F(VerifyReports, KeepCompilerOutputAsText) {
  write_sample("tree/a<b>&c", R"(#compile printf '\033[31m<script>]]>\377\001\n::set-output name=x::y\n##[error]z\n'
#error <img src=x> 100% "sure")");
  environment_.set("GITHUB_ACTIONS", "true");
  environment_.set("GITHUB_WORKSPACE", scratch_.path().string());
  environment_.set("GITHUB_STEP_SUMMARY", scratch_.write("summary.md", "earlier\n").string());

  const ProcessResult process_result =
      verify_as_text({"tree", "--junit", "out/report.xml", "--html", "out/report.html"});
  EXPECT_THAT(process_result,
              ExitsWithCode(1, "\n::error file=tree/a<b>&c/main.cu,line=3,title=a<b>&c%2C CUDA 13.0 with g++"));
  EXPECT_THAT(process_result.output, HasSubstr("100%25 \"sure\""));
  for (const std::string_view line : split_lines(process_result.output)) {
    EXPECT_FALSE(trim_whitespace(line).starts_with("::set") || line.contains("##[") || line.contains("\033")) << line;
  }
  EXPECT_THAT(run({"xmllint", "--xpath", "string(//testcase[@name='a<b>&c']/system-out)", "out/report.xml"}),
              ExitsWithSuccess("<script>]]>\xEF\xBF\xBD\n"));
  const std::string page = scratch_.read("out/report.html");
  EXPECT_THAT(page, ::testing::AllOf(HasSubstr("&lt;script&gt;"), Not(HasSubstr("<script")), Not(HasSubstr("<img"))));
  const std::string summary = scratch_.read("summary.md");
  EXPECT_THAT(summary, ::testing::AllOf(::testing::StartsWith("earlier\n"), HasSubstr("\n    <script>"),
                                        HasSubstr("\\<img src\\=x\\>")));
}

TEST_F(VerifyReports, JUnitCountsOnlyPassedSamplesAsPassed) {
  add_gpu();
  for (const std::string status : {"0", "1", "2"}) write_sample("tree/exits" + status, "exit " + status);
  scratch_.write("tree/exits2/sample.json", R"({"can_waive": true})");
  EXPECT_THAT(verify_as_text({"tree", "--junit", "report.xml"}), ExitsWithCode(1));
  EXPECT_THAT(run({"xmllint", "--xpath",
                   "concat(//testsuite/@tests, //testsuite/@failures, //testsuite/@skipped, ' ', "
                   "//testcase[failure]/@name, ' ', //testcase[skipped]/@name)",
                   "report.xml"}),
              ExitsWithSuccess("311 exits1 exits2"));
}

TEST_F(VerifyReports, MergedShardsEqualAnUnshardedRun) {
  for (const char* name : {"a", "b", "c", "d", "e"}) write_sample(std::string("tree/") + name, "");
  write_sample("tree/f", "#error no");
  for (const std::string index : {"1", "2", "3"}) write_shard(index + "/3", "reports/job" + index + "/report.json");

  const VerifyResult merged = parse_verify_result(run_cudahost({"merge", "reports", "--json"}));
  EXPECT_THAT(merged.process_result, ExitsWithCode(1));
  ASSERT_EQ(merged.reports.size(), 1U);
  EXPECT_EQ(merged.reports[0].samples.size(), 6U);
  EXPECT_EQ(merged.get_verdicts(), verify({"tree"}).get_verdicts());

  const ProcessResult partial = run_cudahost({"merge", "reports/job1", "reports/job2"});
  EXPECT_THAT(partial, ExitsWithCode(1, "shard 3/3"));
  EXPECT_THAT(run_cudahost({"merge", "reports", "reports/job1/report.json"}), ExitsWithCode(2, "is there twice"));
  EXPECT_THAT(run_cudahost({"merge", scratch_.write("torn.json", "{\"version\": 1, \"pair\"").string()}),
              ExitsWithCode(2, "torn.json cannot be used"));
}

TEST_F(VerifyReports, ReplaceNoFileOfTheUsers) {
  write_sample("app", fmt::format("#compile echo mine >{}", scratch_.path("late.xml")));
  const std::string source = scratch_.read("app/main.cu");
  fs::create_symlink("app/main.cu", scratch_.path("link.html"));
  EXPECT_THAT(verify_as_text({"app", "--junit", "app/main.cu"}), ExitsWithCode(2, "would overwrite"));
  EXPECT_THAT(verify_as_text({"app", "--html", "link.html"}), ExitsWithCode(2, "would overwrite"));
  EXPECT_EQ(scratch_.read("app/main.cu"), source);
  EXPECT_THAT(verify_as_text({"app", "--junit", "late.xml"}), ExitsWithCode(2, "would overwrite"));
  EXPECT_EQ(scratch_.read("late.xml"), "mine\n");
}

TEST_F(VerifyReports, OneThatCannotBeWrittenFailsTheCommandAndNotTheOthers) {
  write_sample("app", "");
  EXPECT_THAT(verify_as_text({"app", "--junit", "/dev/full", "--html", "report.html"}), ExitsWithCode(2, "/dev/full"));
  EXPECT_THAT(scratch_.read("report.html"), HasSubstr("<svg"));
  environment_.set("GITHUB_ACTIONS", "true");
  environment_.set("GITHUB_STEP_SUMMARY", "/dev/full");
  EXPECT_THAT(verify_as_text({"app"}), ExitsWithCode(2, "job summary"));
}

using VerifyBundle = FakeToolkitVerifyTest;

TEST_F(VerifyBundle, RunsOnAnotherMachineWithWhatItNeeds) {
  write_sample("tree/reads", "read -r value <data/input.txt; echo changed >data/input.txt; [ \"$value$1\" = 42x ]");
  scratch_.write("tree/reads/data/input.txt", "42\n");
  scratch_.write("tree/test_args.json", R"({"reads": {"args": ["x"]}})");
  write_sample("tree/broken", "#error no");
  ASSERT_THAT(verify_as_text({"tree", "--bundle", "bundle"}), ExitsWithCode(1));

  fs::rename(scratch_.path("bundle"), scratch_.path("moved"));
  for (const char* directory : {"tree", "toolkit", "home"}) fs::remove_all(scratch_.path(directory));
  fs::permissions(scratch_.path("moved/programs/reads/reads"), fs::perms::owner_read);
  const Snapshot before = take_snapshot(scratch_.path("moved"));
  EXPECT_THAT(run_cudahost({"verify", "moved", "--filter", "reads"}), ExitsWithCode(1, "nothing was checked"));

  add_gpu();
  environment_.set("PATH", "/nowhere");
  const VerifyResult result = parse_verify_result(run({"moved/cudahost", "verify", "moved", "--json"}));
  EXPECT_THAT(result.process_result, ExitsWithCode(1));
  EXPECT_EQ(result.get_verdicts(), (Verdicts{{"broken", "failed"}, {"reads", "passed"}}));
  EXPECT_THAT(result.reports[0].toolchain.name(), HasSubstr("CUDA 13.0 with g++"));
  EXPECT_TRUE(take_snapshot(scratch_.path("moved")) == before);
  EXPECT_THAT(run_cudahost({"verify", "moved", "--host", "g++"}), ExitsWithCode(2, "built already"));
}

TEST_F(VerifyBundle, ReplacesAnEarlierOneAndRejectsAPathOutsideIt) {
  write_sample("first", "");
  write_sample("second", "");
  ASSERT_THAT(verify_as_text({"first", "--bundle", "bundle"}), ExitsWithSuccess());
  ASSERT_THAT(verify_as_text({"second", "--bundle", "bundle"}), ExitsWithSuccess());
  EXPECT_EQ(list_directory(scratch_.path("bundle/programs")), Paths{scratch_.path("bundle/programs/second")});

  const fs::path manifest = "bundle/cudahost-bundle.json";
  scratch_.write(manifest,
                 replace_all(scratch_.read(manifest), "programs/second/second", "programs/../../first/main.cu"));
  EXPECT_THAT(run_cudahost({"verify", "bundle"}), ExitsWithCode(2, "outside its programs"));
}

TEST_F(VerifyBundle, KeepsTheFilesThatTheUserAddedOrEdited) {
  write_sample("app", "");
  scratch_.write("app/data", "first");
  const Strings arguments{"app", "--bundle", "bundle"};
  ASSERT_THAT(verify_as_text(arguments), ExitsWithSuccess());
  const Strings added_files{"bundle/lib/libmine.so", "bundle/programs/app/notes", "bundle/Common/data/mine"};
  for (const std::string& file : added_files) scratch_.write(file, "mine");
  fs::remove(scratch_.path("app/data"));
  scratch_.write("app/data/input", "second");
  ASSERT_THAT(verify_as_text(arguments), ExitsWithSuccess());

  // Without the list, an identical file is taken over, so that a later run may replace it.
  fs::remove(scratch_.path("bundle/.cudahost-files"));
  ASSERT_THAT(verify_as_text(arguments), ExitsWithSuccess());
  scratch_.write("app/data/input", "third");
  ASSERT_THAT(verify_as_text(arguments), ExitsWithSuccess());
  EXPECT_EQ(scratch_.read("bundle/programs/app/data/input"), "third");
  for (const std::string& file : added_files) EXPECT_EQ(scratch_.read(file), "mine") << file;

  scratch_.write("bundle/programs/app/data/input", "edited");
  EXPECT_THAT(verify_as_text(arguments), ExitsWithCode(2, "--bundle would overwrite"));
  EXPECT_EQ(scratch_.read("bundle/programs/app/data/input"), "edited");
  EXPECT_TRUE(is_file(scratch_.path("bundle/cudahost-bundle.json")));
}

}  // namespace
}  // namespace cudahost::tests
