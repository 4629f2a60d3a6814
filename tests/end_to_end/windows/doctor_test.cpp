#include "support/diagnosis.hpp"
#include "support/end_to_end.hpp"

namespace cudahost::tests {
namespace {

class SlowWindowsDoctor : public WindowsTest {};

TEST_F(SlowWindowsDoctor, WarnsOfAPlainShellAndWritesNothing) {
  const Snapshot before = take_snapshot(scratch_.path());
  const Diagnosis plain(run_cudahost({"doctor", "--json"}));
  EXPECT_EQ(plain.status, 0);
  EXPECT_EQ(plain.codes, Strings{"cl-not-on-path"});
  EXPECT_THAT(run_cudahost({"doctor", "--host", "clang-cl"}), ExitsWithCode(1, "[host-not-msvc]"));
  EXPECT_EQ(take_snapshot(scratch_.path()), before);
}

TEST_F(SlowWindowsDoctor, ItsFixMakesAClangProjectFollowItsToolset) {
  scratch_.write("app/a.vcxproj",
                 R"xml(<Project><PropertyGroup><PlatformToolset>ClangCL</PlatformToolset></PropertyGroup>
<Import Project="$(VCTargetsPath)\BuildCustomizations\CUDA 13.0.props" /></Project>)xml");
  const Diagnosis before(run_cudahost({"doctor", "--json", R"(app\a.vcxproj)"}));
  ASSERT_EQ(before.codes, Strings{"toolset-ignored"});
  Strings fix = before.command_for();
  fix.emplace_back("--no-verify");
  ASSERT_THAT(run_cudahost(fix), ExitsWithSuccess());
  EXPECT_EQ(Diagnosis(run_cudahost({"doctor", "--json", "app"})).codes, Strings{});
}

TEST_F(SlowWindowsDoctor, FollowsPathsThatFilesSpellInTheAnsiCodePage) {
  scratch_.write("a.sln", "Project(\"{0}\") = \"a\", \"caf\xE9\\a.vcxproj\", \"{1}\"\r\n");
  scratch_.write("caf\u00e9/a.vcxproj",
                 "<?xml version=\"1.0\" encoding=\"windows-1252\"?><Project><Import Project=\"th\xE9.props\" />"
                 R"xml(<Import Project="$(VCTargetsPath)\BuildCustomizations\CUDA 13.0.props" /></Project>)xml");
  scratch_.write("caf\u00e9/th\u00e9.props",
                 "<Project><PropertyGroup><PlatformToolset>ClangCL</PlatformToolset></PropertyGroup></Project>");
  EXPECT_THAT(run_cudahost({"doctor", "a.sln"}), ExitsWithSuccess("[toolset-ignored]"));

  scratch_.write("a.log",
                 "k.c(1): fatal error C1083: Cannot open include file: 'CL/cl.h': No such file or directory [" +
                     to_windows_path() + "\\caf\xE9\\a.vcxproj]\r\n");
  EXPECT_THAT(run_cudahost({"explain", "a.log"}), ExitsWithCode(1, "[opencl-header-missing]"));
}

}  // namespace
}  // namespace cudahost::tests
