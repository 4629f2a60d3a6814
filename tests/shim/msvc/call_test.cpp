#include "shim/msvc/call.hpp"

#include "support/test_directory.hpp"

namespace cudahost::tests {
namespace {

TEST(ClCall, TellsNvccsStepsApart) {
  using enum ClCall::Step;
  EXPECT_EQ(ClCall({"-E", "tmpxft_1-3.cpp"}).step, probe);
  EXPECT_EQ(ClCall({"-nologo", "-E", "-D__CUDACC__", "a.cu"}).step, preprocess_cuda);
  EXPECT_EQ(ClCall({"-nologo", "-E", "a.cpp"}).step, plain);
  EXPECT_EQ(ClCall({"-nologo", "-c", "-D__CUDA_ARCH__=750", "a.cpp"}).step, plain);
  EXPECT_EQ(ClCall({"-nologo", "-c", R"(C:\CUDA\bin\crt\link.stub)"}).step, link_stub);
  EXPECT_EQ(ClCall({"-nologo", "a.obj", "-link", "/c"}).step, ClCall::Step::link);

  const ClCall compile({"-nologo", "-c", "a.cudafe1.cpp", "-Foa.obj"});
  EXPECT_EQ(compile.step, generated);
  EXPECT_EQ(compile.source, 2U);
}

TEST(ClCall, EndsTheLinkersArgumentsWithTheirResponseFile) {
  TestDirectory scratch;
  const ClCall call({"@" + scratch.write("a.res", R"(-nologo "my a.obj" -link cudart.lib)").string(), "-Fea.exe"});
  EXPECT_EQ(call.arguments, (Strings{"-nologo", "my a.obj", "-Fea.exe"}));
  EXPECT_EQ(call.for_linker, Strings{"cudart.lib"});
}

}  // namespace
}  // namespace cudahost::tests
