#include <algorithm>

#include "shim/msvc/repairs.hpp"
#include "support/windows_bridge.hpp"

namespace cudahost::tests {
namespace {

// A program that builds and returns 0 with the repair, and not without.
struct RepairCase {
  std::string repair;
  std::string source;
  Strings expected_diagnostic;  // substrings of the output without the repair
  Strings flags;
};

const std::vector<RepairCase>& get_windows_repair_cases() {
  static const std::vector<RepairCase> cases{
      {"library-masks",
       "int main() { return isinf(1.0); }",
       {R"(allowing all exceptions is incompatible with previous function "isinf()"}},
      {"cccl-masks", "#include <cuda/std/cstdlib>\nint main() {}", {R"(the global scope has no "aligned_alloc")"}},
      {"abseil-int128", "#include <absl/base/config.h>\nint main() {}", {"error: has __int128"}, {"-I."}},
      {"builtins",
       "int main() { return __builtin_bswap32(1) != 1 << 24; }",
       {R"(identifier "__builtin_bswap32" is undefined)"}},
      {"gnu-syntax",
       "unsigned __int128 wide;\nint main() {}",
       {R"(case.cu(1): error: expected a ";")", "unsigned __int128 wide;"}},
      {"int128-casts",
       "int main(int n, char**) { __uint128_t u = n; __int128 s{static_cast<__int128>(u)}; return s != 1; }",
       {"cannot be narrowed from type '__cudahost_uint128'"}},
      // This program builds without the repair, and prints the front end's signature.
      {"function-names",
       "#include <stdio.h>\nint main() { return sizeof __PRETTY_FUNCTION__ == 11 && puts(__FUNCSIG__) >= 0 && sizeof "
       "__FUNCSIG__ == 23 ? 0 : 1; }",
       {"int main()\r\n"}},
      {"gnu-attributes",
       "struct __attribute__((aligned(8))) A { char a; };\n"
       "__attribute__((noinline)) int main() { return sizeof(A) - 8; }",
       {R"(function "aligned" returns incomplete type "__attribute__")"}},
      {"unicode-literals",
       "static_assert(sizeof L\"\u00e9\" == 4, \"two characters\");\nint main() {}",
       {R"(static assertion failed with "two characters")"}},
      {"host-intrinsics",
       "#include <xmmintrin.h>\nint main() { return _mm_cvtss_si32(_mm_setzero_ps()); }",
       {"xmmintrin.h(", "error: expected an expression", "(__m128){"}},
      {"kept-registration",
       "__global__ void kernel() {}\nint main() {}",
       {"unresolved external symbol __fatbinwrap"},
       {"-rdc=true"}},
      {"member-templates",
       R"(namespace lib {
template <bool, class T> struct When { using type = T; };
template <class T> constexpr bool small = sizeof(T) < 2;
template <class... T> struct List {};
template <class H, class... T> struct List<H, T...> : List<T...> {
  template <class U, typename When<small<U>, int>::type = 0> static int zero(U);
};
template <class H, class... T> template <class U, typename When<small<U>, int>::type>
int List<H, T...>::zero(U) { return 0; }
}
int main() { return lib::List<int>::zero('a'); })",
       {"out-of-line definition of 'zero' does not match any declaration"}},
      {"section-attributes",
       // A launch on the device links an object of cl.exe's from cudadevrt.lib.
       "__global__ void child() {}\n__global__ void parent() { child<<<1, 1>>>(); }\nint main() {}",
       {"LNK4078"},
       {"-rdc=true", "-Xlinker", "/WX"}},
      {"own-warnings",
       "#include \"clean.cu\"",
       {"unused function '__nv_init_managed_rt' [-Werror,-Wunused-function]"},
       {"--extended-lambda"}},
      {"link-time-optimization",
       "__global__ void kernel() {}\nint main() {}",
       {"LTO requires -fuse-ld=lld"},
       {"-rdc=true", "-Xcompiler", "-flto"}},
  };
  return cases;
}

// NOLINTNEXTLINE(misc-multiple-inheritance): GoogleTest's way to give a fixture parameters
class SlowWindowsRepair : public BridgeTest, public ::testing::WithParamInterface<RepairCase> {};

TEST_P(SlowWindowsRepair, IsNecessaryAndSufficient) {
  scratch_.write("case.cu", GetParam().source + "\n");
  // abseil's own test of the macro, for its repair.
  scratch_.write("absl/base/config.h",
                 "#if defined(__SIZEOF_INT128__) && defined(__CUDACC__)\n#error has __int128\n#endif\n");
  Strings arguments{"case.cu", "-std=c++17"};
  append(arguments, GetParam().flags);
  choose("clang-cl@19");
  // The programs of SlowWindowsBridge show that these repairs are sufficient.
  const Strings covered = select_cases<std::string>({}, {"library-masks", "builtins", "gnu-syntax", "function-names",
                                                         "gnu-attributes", "host-intrinsics", "kept-registration"});
  if (!std::ranges::contains(covered, GetParam().repair)) {
    EXPECT_THAT(build_and_run(arguments), ExitsWithSuccess());
  }
  drop_repair(GetParam().repair);
  const ProcessResult unrepaired = build_and_run(arguments);
  EXPECT_NE(unrepaired.status, 0);
  for (const std::string& substring : GetParam().expected_diagnostic) {
    EXPECT_THAT(unrepaired.output + unrepaired.errors, HasSubstr(substring));
  }
}

INSTANTIATE_TEST_SUITE_P(Slow, SlowWindowsRepair, ::testing::ValuesIn(get_windows_repair_cases()),
                         [](const auto& test) { return replace_all(test.param.repair, "-", "_"); });

TEST(WindowsRepairs, EachOneForClangWithCuda13HasACase) {
  for (const ClRepair& repair : get_cl_repairs()) {
    // SlowWindowsDialect tests these two.
    if (repair.intel_only || !repair.toolkit_before.empty() || repair.name == kDialect || repair.name == kLayoutCheck)
      continue;
    EXPECT_THAT(get_windows_repair_cases(), ::testing::Contains(::testing::Field(&RepairCase::repair, repair.name)));
  }
}

}  // namespace
}  // namespace cudahost::tests
