#include "support/end_to_end.hpp"

namespace cudahost::tests {
namespace {

class SlowWindowsAudit : public WindowsTest {};

TEST_F(SlowWindowsAudit, TellsMsvcsObjectsFromClangsInALibrary) {
  scratch_.write("k.cu", "static __global__ void kernel() {}\n");
  ASSERT_THAT(run_cudahost({"exec", "--host", "msvc", "--", "nvcc", "-c", "k.cu", "-arch=sm_86", "-rdc=true", "-o",
                            "by_microsoft.obj"}),
              ExitsWithSuccess());
  ASSERT_THAT(run_cudahost({"exec", "--host", "clang-cl@22", "--", "nvcc", "-c", "k.cu", "-o", "by_llvm.obj"}),
              ExitsWithSuccess());
  ASSERT_THAT(run_cudahost({"exec", "--", "lib", "-out:k.lib", "by_microsoft.obj", "by_llvm.obj"}), ExitsWithSuccess());

  const ProcessResult library = run_cudahost({"audit", "k.lib", "--host", "clang-cl"});
  EXPECT_THAT(library, ExitsWithCode(1, "WRONG  msvc@14.44"));
  EXPECT_THAT(library.output, HasSubstr("compute_86 sm_86  k.lib(by_microsoft.obj)"));
  EXPECT_THAT(run_cudahost({"audit", "by_llvm.obj", "--host", "clang-cl@22"}), ExitsWithSuccess("clang-cl@22"));
  EXPECT_THAT(run_cudahost({"audit", "by_llvm.obj", "--host", "clang-cl@19"}), ExitsWithCode(1, "WRONG"));
  EXPECT_THAT(run_cudahost({"audit", "by_microsoft.obj", "--host", "msvc@14.44"}), ExitsWithSuccess());
  EXPECT_THAT(run_cudahost({"audit", "by_microsoft.obj", "--host", "msvc@14.29"}), ExitsWithCode(1, "WRONG"));
}

}  // namespace
}  // namespace cudahost::tests
