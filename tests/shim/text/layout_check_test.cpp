#include "shim/text/layout_check.hpp"

#include "support/test_directory.hpp"

namespace cudahost::tests {
namespace {

constexpr const char* kLaunchStubs = R"(
void __device_stub__Z1k(struct S& __par0, char __par1) { __cudaLaunchPrologue(2); __cudaSetupArg(__par0, 0UL);
__cudaSetupArgSimple(__par1, 36Ui64); __cudaLaunch(((char *)((void ( *)(struct S, char))n::k< 1> )), 0U); }
static void callback(void** __T1) { __cudaRegisterEntry(__T1, ((void ( *)(struct S, char))n::k<1>), _Z1k, (-1));
__cudaRegisterVariable(__T1, __shadow_var(t, ::n::t), 0, 12UL, 1, 0);
__cudaRegisterVariable(__T1, __shadow_var(e, ::e), 1, 0UL, 1, 0);
__cudaRegisterManagedVariable(__T1, __shadow_var(m, ::m), 0, 20UL, 0, 0); })";
constexpr const char* kPtx = ".visible .entry _Z1k(\n.param .align 4 .b8 _Z1k_param_0[36],\n.param .u8 _Z1k_param_1\n)";

TEST(LayoutCheck, AssertsEachSizeAndOffsetUnderTheKernelsName) {
  const std::string checked = add_layout_assertions({kLaunchStubs, kPtx});
  for (const char* part :
       {"(sizeof(__par0) == 36)", "(sizeof(__par1) == 1)", "(sizeof(::n::t) == 12)", "(sizeof(*::m) == 20)",
        "parameter 2 of the kernel n::k< 1>: on the device its offset is 36"}) {
    EXPECT_THAT(checked, HasSubstr(part));
  }
  EXPECT_THAT(checked, Not(HasSubstr("sizeof(::e)")));
}

TEST(LayoutCheck, AssertsOffsetsWithoutPtxAndFailsOnPtxThatLacksTheKernel) {
  EXPECT_THAT(add_layout_assertions({kLaunchStubs}), HasSubstr("its offset is 36"));
  EXPECT_THAT([] { return add_layout_assertions({kLaunchStubs, ".entry other()"}); },
              ThrowsError(ExitCode::check_failed, "the PTX has no entry"));
}

TEST(LayoutCheck, AssertsEachArchitectureOfTheSameCompileOnce) {
  TestDirectory scratch;
  const auto write_output = [&](const std::string& stem, const char* fat_binary, const char* size) {
    scratch.write(stem + ".ptx", replace_all(kPtx, "36", size));
    return scratch.write(stem + ".cudafe1.stub.c",
                         fmt::format("#include \"{}.fatbin.c\"{}", fat_binary, replace_all(kLaunchStubs, "20", size)));
  };
  write_output("tmpxft_1_0-7_a.compute_90a", "tmpxft_1_0-3_a", "32");
  write_output("tmpxft_1_0-8_a.compute_75", "tmpxft_1_0-3_a", "36");
  // Another source of that name, and an architecture that this compile does not have.
  write_output("tmpxft_1_0-17_a.compute_75", "tmpxft_1_0-13_a", "44");
  write_output("tmpxft_1_0-9_a.compute_80", "tmpxft_1_0-3_a", "44");
  const std::string checked = read_checked_stubs(write_output("tmpxft_1_0-6_a.compute_100", "tmpxft_1_0-3_a", "36"),
                                                 {"-D__CUDA_ARCH_LIST__=750,900,1000"});
  for (const char* part : {"(sizeof(__par0) == 32)", "variable ::m: on the device its size is 32 for compute_90a"}) {
    EXPECT_THAT(checked, HasSubstr(part));
  }
  EXPECT_THAT(checked, ::testing::AllOf(Not(HasSubstr("== 44")), Not(HasSubstr("compute_75"))));
}

}  // namespace
}  // namespace cudahost::tests
