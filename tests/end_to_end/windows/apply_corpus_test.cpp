// Every generation of NVIDIA's props, under a real MSBuild.
#include "base/version.hpp"
#include "platform/files.hpp"
#include "support/encodings.hpp"
#include "support/visual_studio.hpp"

namespace cudahost::tests {
namespace {

std::string find_ccbin(const std::string& command) { return std::string(extract_between(command, "-ccbin \"", "\"")); }

std::string collapse_whitespace(const std::string& command) {
  Strings arguments;
  for (const std::string_view word : split(command, " ")) arguments.emplace_back(word);
  return join_strings(arguments, " ");
}

class PropsGenerations : public VisualStudioTest {
 protected:
  void SetUp() override {
    VisualStudioTest::SetUp();
    if (!IsSkipped() && !directory_exists(get_corpus_directory()))
      GTEST_SKIP() << "NVIDIA's props files are not in " << get_corpus_directory();
  }

  // One project for each file in each encoding, and each encoding in a directory where a studio keeps such files.
  void write_every_variant() {
    for (const fs::path& file : list_directory(get_corpus_directory())) {
      const Strings variants = make_encoding_variants(read_file(file));
      for (size_t index = 0; index < variants.size(); ++index) {
        const fs::path props =
            fs::path(kTargets).replace_filename(fmt::format("v10{}", index)) / "BuildCustomizations" / file.filename();
        scratch_.write(props, variants[index]);
        projects_.push_back(fmt::format("src/{} {}.vcxproj", file.stem(), index));
        write_project(projects_.back(), {to_windows_path(props), "v120"});
        if (index == 0) plain_projects_.push_back(projects_.back());
      }
    }
    ASSERT_EQ(projects_.size(), 36);
    ASSERT_THAT(evaluate(plain_projects_), ExitsWithSuccess());
    for (size_t index = 0; index < projects_.size(); ++index) {
      for (const char* platform : {"x64", "Win32"})
        stock_[{projects_[index], platform}] = read_evaluated_properties(plain_projects_[index / 6], platform);
    }
  }

  // Each command must be NVIDIA's own, but for the host.
  void expect_the_shim_everywhere() {
    ASSERT_THAT(evaluate(projects_), ExitsWithSuccess());
    for (auto& [key, stock] : stock_) {
      const auto& [project, platform] = key;
      SCOPED_TRACE(project + " " + platform);
      EvaluatedProperties now = read_evaluated_properties(project, platform);
      const std::string shim = find_ccbin(now["kernel"]);
      EXPECT_THAT(shim, HasSubstr(R"(\shims\clang-cl-22)"));
      EXPECT_TRUE(is_file(to_native_path(windows_long_path(shim)) / "cl.exe")) << shim;
      const bool old = Version::find_in(project) < Version{9, 2};
      EXPECT_THAT(shim, ::testing::EndsWith(platform == "x64" ? (old ? R"(\VC\bin\amd64)" : R"(\Hostx64\x64)")
                                                              : (old ? R"(\VC\bin)" : R"(\Hostx64\x86)")));
      for (const char* name : {"kernel", "kernel driver", "kernel clean"}) {
        std::string expected = replace_all(stock[name], find_ccbin(stock[name]) + '"',
                                           shim + "\" -Xcudafe --no_ms_permissive,--deprecated_string_conv");
        expected = replace_all(expected, "--use-local-env", "");
        if (project.contains("4.0")) expected = replace_all(expected, "--cl-version ", "--cl-version 2013 ");
        EXPECT_EQ(collapse_whitespace(now[name]), collapse_whitespace(expected));
      }
      EXPECT_EQ(now["link"], stock["link"].empty() ? "" : fmt::format("{} -ccbin \"{}\"", stock["link"], shim));
    }
  }

  // Shims are named by the short spelling of their home.
  std::string windows_long_path(const std::string& shim) { return home_ + shim.substr(shim.find(R"(\shims\)")); }

  void remove_what_msbuild_wrote() {
    for (const fs::path& file : list_directory(scratch_.path("src"))) {
      if (file.extension() == ".txt") fs::remove(file);
    }
  }

  Strings projects_;
  Strings plain_projects_;
  std::map<std::pair<std::string, std::string>, EvaluatedProperties> stock_;
  std::string home_ = environment_.get("CUDAHOST_HOME");
};
using SlowPropsGenerations = PropsGenerations;
using ExclusivePropsGenerations = PropsGenerations;

TEST_F(SlowPropsGenerations, AnOverlayGivesEachTheRightCommands) {
  ASSERT_NO_FATAL_FAILURE(write_every_variant());
  remove_what_msbuild_wrote();
  const Snapshot before = take_snapshot(scratch_.path("src"));
  ASSERT_THAT(apply({"--project", "src", "--host", "clang-cl@22"}), ExitsWithSuccess());
  expect_the_shim_everywhere();

  remove_what_msbuild_wrote();
  ASSERT_THAT(run_cudahost({"rollback"}), ExitsWithSuccess());
  EXPECT_TRUE(take_snapshot(scratch_.path("src")) == before);
}

TEST_F(ExclusivePropsGenerations, AnEditInPlaceGivesEachTheRightCommands) {
  ASSERT_NO_FATAL_FAILURE(write_every_variant());
  const fs::path directory = scratch_.path(kTargets).parent_path();
  const Snapshot before = take_snapshot(directory);
  home_ = R"(C:\Program Files\cudahost)";
  ASSERT_THAT(apply({"--in-place", "--host", "clang-cl@22"}), ExitsWithSuccess());
  const Snapshot once = take_snapshot(directory);
  ASSERT_THAT(apply({"--in-place", "--host", "clang-cl@22"}), ExitsWithSuccess("Already applied"));
  EXPECT_TRUE(take_snapshot(directory) == once);
  expect_the_shim_everywhere();

  ASSERT_THAT(run_cudahost({"rollback", "--machine"}), ExitsWithSuccess());
  EXPECT_TRUE(take_snapshot(directory) == before);
}

class VisualStudio2013 : public PropsGenerations {
 protected:
  void write_projects() {
    install_2013();
    const std::string props = R"($(VCTargetsPath)\BuildCustomizations\CUDA 7.0.props)";
    const std::string globals =
        fmt::format(R"(<VCInstallDir>{}\</VCInstallDir><ICInstallDir>{}\</ICInstallDir>)",
                    to_windows_path("programs (x86)/Microsoft Visual Studio 12.0/VC"), to_windows_path(kIntel));
    write_project(
        "src/intel.vcxproj",
        {.props = props, .toolset = "Intel C++ Compiler XE 15.0", .globals = globals, .tools_version = "12.0"});
    write_project("src/v120.vcxproj", {.props = props, .toolset = "v120", .globals = globals, .tools_version = "12.0"});
    ASSERT_THAT(evaluate({"src/intel.vcxproj", "src/v120.vcxproj"}), ExitsWithSuccess());
    ASSERT_THAT(read_evaluated_properties("src/intel.vcxproj")["kernel"], HasSubstr("--cl-version 2010"));
    stock_v120_ = read_evaluated_properties("src/v120.vcxproj");
  }

  void expect_intel_for_its_own_project_only() {
    ASSERT_THAT(evaluate({"src/intel.vcxproj", "src/v120.vcxproj"}), ExitsWithSuccess());
    EXPECT_EQ(read_evaluated_properties("src/v120.vcxproj"), stock_v120_);
    for (const auto& [platform, directory] : {std::pair("x64", "intel64"), std::pair("Win32", "ia32")}) {
      EvaluatedProperties intel = read_evaluated_properties("src/intel.vcxproj", platform);
      EXPECT_THAT(intel["folders"], HasSubstr(to_windows_path(fs::path(kIntel) / "compiler/lib" / directory)));
      for (const char* name : {"kernel", "kernel driver", "kernel clean", "link"}) {
        EXPECT_EQ(find_ccbin(intel[name]), to_windows_path(fs::path(kIntel) / "bin" / directory / "icl.exe")) << name;
        EXPECT_THAT(intel[name], HasSubstr("--use-local-env --cl-version 2013")) << name;
      }
      EXPECT_THAT(intel["kernel"], HasSubstr("/FS"));
    }
  }

  static constexpr const char* kIntel = "programs (x86)/Intel/Composer XE 2015";
  EvaluatedProperties stock_v120_;
};
using ExclusiveVisualStudio2013 = VisualStudio2013;

TEST_F(VisualStudio2013, AUsersOverlayFollowsTheIntelToolset) {
  ASSERT_NO_FATAL_FAILURE(write_projects());
  ASSERT_THAT(apply({"--cuda", "7.0"}), ExitsWithSuccess("icl@15.0 for Intel C++ Compiler XE 15.0"));
  EXPECT_TRUE(
      is_file(scratch_.path("data/Microsoft/MSBuild/12.0/Microsoft.Common.targets/ImportAfter/cudahost.targets")));
  expect_intel_for_its_own_project_only();
}

TEST_F(VisualStudio2013, AProjectsOverlayWorksWithoutDirectoryBuildTargets) {
  ASSERT_NO_FATAL_FAILURE(write_projects());
  ASSERT_THAT(apply({"--project", "src"}), ExitsWithSuccess());
  expect_intel_for_its_own_project_only();
  variables_["ImportDirectoryBuildTargets"] = "false";
  expect_intel_for_its_own_project_only();
}

TEST_F(ExclusiveVisualStudio2013, AnEditInPlaceMendsThePublishedHandEdit) {
  ASSERT_NO_FATAL_FAILURE(write_projects());
  const fs::path props = fs::path(kTargets2013) / "BuildCustomizations/CUDA 7.0.props";
  std::string by_hand = replace_all(scratch_.read(props), R"(== ''">2010<)", R"(== ''">2013<)");
  by_hand = replace_all(
      by_hand, R"xml(<BaseCommandLineTemplate>-ccbin "%(VCBinDir)")xml",
      R"xml(<VCBinDir Condition="'$(PlatformToolset)' == 'Intel C++ Compiler XE 15.0'">$(ICInstallDir)bin\intel64</VCBinDir>
<BaseCommandLineTemplate>-ccbin "%(VCBinDir)\bin\icl.exe")xml");
  scratch_.write(props, by_hand);
  ASSERT_THAT(evaluate_compile_command("src/v120.vcxproj"), HasSubstr("icl.exe"));

  ASSERT_THAT(apply({"--in-place", "--props", to_windows_path(props), "--cuda", "7.0"}),
              ExitsWithSuccess("published hand edit"));
  expect_intel_for_its_own_project_only();
  ASSERT_THAT(run_cudahost({"rollback", "--machine"}), ExitsWithSuccess());
  EXPECT_EQ(scratch_.read(props), by_hand);
}

}  // namespace
}  // namespace cudahost::tests
