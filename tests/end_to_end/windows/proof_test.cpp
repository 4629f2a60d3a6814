// What `apply` builds through MSBuild before it keeps a choice.
#include "platform/files.hpp"
#include "support/visual_studio.hpp"

namespace cudahost::tests {
namespace {

class SlowProof : public VisualStudioTest {
 protected:
  void replace_in_cuda_targets(const std::string& text, const std::string& replacement) {
    const std::string targets = scratch_.read(fs::path(kTargets) / "CUDA.targets");
    ASSERT_THAT(targets, HasSubstr(text));
    scratch_.write(fs::path(kTargets) / "BuildCustomizations/CUDA 13.0.targets",
                   replace_all(targets, text, replacement));
  }
};

TEST_F(SlowProof, TheSampleSolutionIsProvedForEachToolsetAndRuns) {
  install_cuda_targets();
  for (const char* part : {"common", "visual_studio"}) {
    fs::copy(get_repository_root() / "samples" / part, scratch_.path(part), fs::copy_options::recursive);
  }
  const ProcessResult applied = run_cudahost({"apply", "--project", "visual_studio", "--host", "clang-cl@22"});
  for (const char* proof : {"a v143 project in Debug", "a v143 project in Release", "a ClangCL project in Debug",
                            "a ClangCL project in Release", "a header edit in a ClangCL project",
                            R"(integrate.cu of kernels\kernels.vcxproj in Debug: compiled)"}) {
    EXPECT_THAT(applied, ExitsWithSuccess(std::string("Proved CUDA 13.0 with clang-cl@22.1.8 on ") + proof));
  }
  EXPECT_FALSE(directory_exists(scratch_.path("visual_studio/x64")));
  EXPECT_FALSE(directory_exists(scratch_.path("visual_studio/kernels/kernels")));
  EXPECT_FALSE(directory_exists(scratch_.path("visual_studio/kernels/obj")));

  ASSERT_THAT(run_msbuild({R"(visual_studio\particles.sln)", "-p:Configuration=Release"}), ExitsWithSuccess());
  EXPECT_THAT(run_cudahost({"audit", "--host", "clang-cl@22", "visual_studio"}), ExitsWithSuccess("advance"));
  EXPECT_THAT(run({to_windows_path("visual_studio/x64/Release/app.exe")}), ExitsWithCode(77, "host half: passed"));
}

TEST_F(SlowProof, AnObjectOfAnUnknownCompilerIsNoProofAndNothingIsWritten) {
  scratch_.write(
      fs::path(kTargets) / "BuildCustomizations/CUDA 13.0.targets",
      R"(<Project><Target Name="Build"><WriteLinesToFile File="proof.obj" Lines="text" /></Target></Project>)");
  EXPECT_THAT(run_cudahost({"apply", "--host", "clang-cl@22"}),
              ExitsWithCode(1, "does not show which compiler produced it"));
  EXPECT_EQ(take_snapshot(scratch_.path("data")).count("Microsoft/MSBuild"), 0);
}

TEST_F(SlowProof, AHeaderEditThatOnlyPlainMsvcNoticesIsRefused) {
  replace_in_cuda_targets("<_Header ", "<_Header Condition=\"'$(CudaHostEnabled)' == 'false'\" ");
  EXPECT_THAT(run_cudahost({"apply", "--toolset", "v143", "--host", "msvc@14.39"}),
              ExitsWithCode(1, "was not recompiled"));
}

TEST_F(SlowProof, AProjectIsRefusedOnlyIfPlainMsvcCompilesIt) {
  install_cuda_targets();
  write_project("src/generated/a.vcxproj", {.toolset = "v142"});
  scratch_.write("src/generated/kernel.cu", "#include \"not_generated_yet.h\"\n");
  write_project("src/msvc only/b.vcxproj", {.toolset = "v142"});
  scratch_.write("src/msvc only/kernel.cu", "#ifdef __clang__\n#error needs MSVC\n#endif\n");
  const ProcessResult refused =
      run_cudahost({"apply", "--project", "src", "--toolset", "v142", "--host", "clang-cl@22"});
  EXPECT_THAT(refused, ExitsWithCode(1, "no toolset that the choice selects is installed"));
  EXPECT_THAT(refused, ExitsWithCode(1, R"(failed on kernel.cu of msvc only\b.vcxproj in Release)"));
  EXPECT_THAT(refused,
              ExitsWithCode(1, R"(Could not prove CUDA 13.0 with clang-cl@22.1.8 on kernel.cu of generated\a)"));
  EXPECT_FALSE(is_file(scratch_.path("src/cudahost.targets")));
}

}  // namespace
}  // namespace cudahost::tests
