#include "platform/files.hpp"
#include "support/verify_fixture.hpp"
#include "verify/copying.hpp"

namespace cudahost::tests {
namespace {

class SlowWindowsVerify : public WindowsTest {
 protected:
  SlowWindowsVerify() { environment_.set("CUDA_VISIBLE_DEVICES", "-1"); }

  [[nodiscard]] VerifyResult verify(Strings arguments) const {
    arguments.insert(arguments.begin(), {"verify", "--json"});
    return parse_verify_result(run_cudahost(arguments));
  }
};

TEST_F(SlowWindowsVerify, CachesClangsObjectsAcrossCheckoutsAndBundlesThem) {
  scratch_.write("my tree/app/main.cu",
                 "#ifndef __CUDA_ARCH__\n#include \"../cuda.inc\"\nint other();\nint main() { return kCuda + other(); "
                 "}\n#endif\n");
  scratch_.write("my tree/app/other.cpp", "#include \"../host.inc\"\nint other() { return kHost; }\n");
  scratch_.write("my tree/app/sample.json", R"({"runs_without_gpu": true})");
  scratch_.write("my tree/cuda.inc", "constexpr int kCuda = 0;\n");
  scratch_.write("my tree/host.inc", "constexpr int kHost = 0;\n");
  const SampleResult first = verify({"my tree", "--host", "clang-cl@22", "--bundle", "bundle"})["app"];
  EXPECT_EQ(first.verdict, TestStatus::passed) << first.log;
  for (const CompiledObject& object : first.objects) EXPECT_THAT(object.get_signature(), HasSubstr("clang version 22"));
  EXPECT_EQ(verify({"bundle"}).get_verdicts(), (Verdicts{{"app", "passed"}}));

  copy_directory(scratch_.path("my tree"), scratch_.path("Zo\u00eb"));
  EXPECT_TRUE(verify({"Zo\u00eb", "--host", "clang-cl@22"})["app"].cached);
  // The first checkout is still there, unchanged.
  scratch_.write("Zo\u00eb/cuda.inc", "constexpr int kCuda = 10;\n");
  scratch_.write("Zo\u00eb/host.inc", "constexpr int kHost = 3;\n");
  EXPECT_THAT(verify({"Zo\u00eb", "--host", "clang-cl@22"})["app"].format_summary(),
              HasSubstr("at run: exit status 13"));
}

TEST_F(SlowWindowsVerify, KillsAHungSampleWithItsChild) {
  // The child holds a file that can be deleted only once it is dead.
  scratch_.write("hangs/main.cpp", R"(#include <process.h>
#include <stdio.h>
#include <stdlib.h>
int main(int count, char** words) {
  if (count == 1) return (int)_spawnl(_P_WAIT, words[0], "hangs", "child", nullptr);
  fopen(getenv("HELD_FILE"), "w");
  for (;;) _sleep(1000);
})");
  scratch_.write("hangs/sample.json", R"({"runs_without_gpu": true})");
  environment_.set("HELD_FILE", to_windows_path("held.txt"));
  EXPECT_THAT(verify({"hangs", "--host", "msvc", "--timeout", "8"})["hangs"].format_summary(),
              HasSubstr("exceeded --timeout (8 s)"));
  ASSERT_TRUE(is_file(scratch_.path("held.txt")));
  EXPECT_THAT(run({"cmd", "/c", "del", "held.txt"}), ExitsWithSuccess());
  EXPECT_FALSE(is_file(scratch_.path("held.txt")));
}

// Microsoft's and NVIDIA's targets are not to be had here, so this file stands for both.
constexpr const char* kStandInTargets = R"(<Project>
  <Target Name="Rebuild">
    <Exec Command="nvcc -c @(CudaCompile) -gencode=arch=$([System.String]::Copy('%(CudaCompile.CodeGeneration)').Split(';')[0].Replace(',', ',code=')) -o main.obj" />
    <Exec Command="nvcc -nodlink main.obj -o &quot;$(OutDir)$(ProjectName).exe&quot;" />
  </Target>
</Project>)";

TEST_F(SlowWindowsVerify, BuildsAVisualStudioTreeThroughMSBuild) {
  scratch_.write("tree/CUDA 13.0.targets", kStandInTargets);
  const std::string project = R"(<Project>
  <PropertyGroup><ProjectName>app</ProjectName></PropertyGroup>
  <ItemDefinitionGroup><CudaCompile><CodeGeneration>compute_35,sm_35</CodeGeneration></CudaCompile></ItemDefinitionGroup>
  <ItemGroup><CudaCompile Include="main.cu" /></ItemGroup>
  <Import Project="..\CUDA 11.8.targets" />
</Project>)";
  scratch_.write("tree/.git/HEAD");
  scratch_.write("tree/app/app_vs2017.vcxproj", "for another Visual Studio");
  scratch_.write("tree/app/app_vs2022.vcxproj", project);
  scratch_.write("tree/app/main.cu",
                 "__global__ void kernel() {}\nstatic_assert(__CUDA_ARCH_LIST__ == 800, \"\");\nint main() {}\n");
  scratch_.write("tree/broken/broken.vcxproj",
                 R"(<Project><Target Name="Rebuild"><Error Text="no luck" /></Target></Project>)");
  const Snapshot before = take_snapshot(scratch_.path("tree"));

  const VerifyResult result = verify({"tree", "--cuda", "13.0", "--host", "clang-cl@22", "--arch", "80"});
  EXPECT_EQ(result.get_verdicts(), (Verdicts{{"app", kNotRun}, {"broken", "failed"}})) << result["app"].log;
  EXPECT_THAT(result["app"].format_summary(), HasSubstr("clang version 22"));
  EXPECT_THAT(result["broken"].detail, HasSubstr("no luck"));
  EXPECT_EQ(take_snapshot(scratch_.path("tree")), before);
}

}  // namespace
}  // namespace cudahost::tests
