#include <algorithm>

#include "base/quoting.hpp"
#include "platform/files.hpp"
#include "shim/gnu/gnu_shim.hpp"
#include "shim/gnu/needed_repairs.hpp"
#include "support/end_to_end.hpp"

namespace cudahost::tests {
namespace {

struct LinuxRepairCase {
  std::string repair;
  std::string toolkit;
  std::string host;
  std::string standard;  // empty for none
  std::string source;
  Strings expected_diagnostic;  // substrings of the build's output without the repair
  int glibc_minor = 0;
};

std::vector<LinuxRepairCase> get_linux_repair_cases() {
  const std::string math = "__global__ void kernel(double* x) { *x = sinpi(*x) + cospif(1) + rsqrt(*x) + rsqrtf(2); }";
  const std::string program = "int main(int count, char** arguments) { memcpy(arguments[0], \"some text\", count); }";
  return {
      {"unchecked", "cuda-13.5", "icpx", "c++17", "", {"unsupported Intel ICX compiler"}},
      {"pie", "cuda-13.5", "icpx", "c++17", program, {"can not be used when making a PIE object"}},
      {"no-intel-lib", "cuda-13.5", "icpx", "c++17", program, {"undefined reference to `_intel_fast_memcpy'"}},
      {"sinpi",
       "cuda-12.9",
       "clang++-19",
       "c++17",
       math,
       {R"(exception specification is incompatible with that of previous function "cospi")"},
       41},
      {"rsqrt",
       "cuda-12.4",
       "g++-12",
       "c++17",
       math,
       {R"(exception specification is incompatible with that of previous function "rsqrt")"},
       42},
      {"float32",
       "cuda-12.0",
       "gcc-14",
       "c++17",
       "#include <complex>\n#include <cwchar>",
       {R"(identifier "_Float32" is undefined)"}},
      {"bfloat16", "cuda-12.4", "gcc-14", "c++17", "", {"user-defined literal operator not found", "0.0bf16"}},
      {"explicit-this",
       "cuda-13.2",
       "gcc-16",
       "c++17",
       "#include <functional>",
       {R"(identifier "__self" is undefined)"}},
      {"binding-packs",
       "cuda-13.2",
       "clang-23",
       "c++17",
       "#include <utility>",
       {"bits/utility.h(", "missing initializer for constexpr variable"}},
      {"bit-counts",
       "cuda-12.9",
       "gcc-16",
       "c++20",
       R"(#include <bit>
static_assert(std::countl_zero(1U) == 31 && std::countl_zero(0UL) == 64 && std::countl_zero<unsigned char>(4) == 5);
static_assert(std::countr_zero(8U) == 3 && std::countr_zero<unsigned short>(0) == 16 && std::popcount(~0UL) == 64);
static_assert(std::__countl_zero(__uint128_t{1} << 70) == 57 && std::__countr_zero(__uint128_t{1} << 70) == 70);)",
       {R"(cannot call non-constexpr function "__builtin_clzg")"}},
      {"static-call",
       "cuda-12.4",
       "gcc-16",
       "c++20",
       "#include <compare>\nconstexpr std::compare_three_way kCompare;\nstatic_assert(kCompare(1, 2) < 0);",
       {"operator may not be a static member function"}},
      {"friend-constraints",
       "cuda-12.4",
       "gcc-16",
       "c++20",
       R"(#include <vector>
bool compare(std::vector<int>& v) { return v.begin() == v.cend() || v.begin() < v.end(); }
template <class A, class B> concept Equal = requires (A a, B b) { a == b; };
template <class T> using Iterator = __gnu_cxx::__normal_iterator<T*, void>;
static_assert(Equal<Iterator<int>, Iterator<const int>> && !Equal<Iterator<int>, Iterator<char>>);)",
       {"bits/stl_iterator.h(", "atomic constraint must have type bool"}},
      {"concept-lambdas",
       "cuda-13.2",
       "clang-23",
       "c++20",
       "#include <optional>\nstatic_assert(std::optional(1) < std::optional(2));",
       {"atomic constraint depends on itself"}},
      {"assignment-constraints",
       "cuda-12.4",
       "clang-23",
       "c++20",
       R"(#include <optional>
#include <tuple>
struct Fixed { int& value; };
struct Holder { std::tuple<Fixed, int> tuple; std::optional<Fixed> optional; };
static_assert(!std::is_move_assignable_v<Holder> && std::is_assignable_v<std::tuple<long>&, std::tuple<int>>);)",
       {"error: template constraint not satisfied", "requires (__assignable<"}},
      {"constrained-auto",
       "cuda-12.0",
       "gcc-16",
       "c++20",
       "#include <algorithm>\nstd::ranges::subrange<int*> make_range(int* start) { return {start, start}; }",
       {"atomic constraint must have type bool", R"(no instance of constructor "std::ranges::subrange<)"}},
      {"specializations",
       "cuda-12.0",
       "gcc-16",
       "c++20",
       "#include <algorithm>",
       {"expected initializer before '<' token", "__detail::__is_subrange<"}},
      {"format-scanner",
       "cuda-12.4",
       "gcc-16",
       "c++20",
       "#include <format>\nstd::format_string<int> text(\"{:x}\");",
       {"__scanner(_M_str)", "the value of *this cannot be used as a constant"}},
      {"iterator-difference", "cuda-12.4", "clang-23", "c++17", "#include <vector>", {"unknown type name '__T0'"}},
      {"charconv",
       "cuda-12.0",
       "gcc-14",
       "c++17",
       "#include <charconv>",
       {"incomplete type 'std::__detail::__to_chars_unsigned_type<"}},
      {"source-location",
       "cuda-12.0",
       "clang++-19",
       "c++20",
       "#include <source_location>\nstatic_assert(__cpp_lib_source_location > 0);",
       {R"(identifier "__builtin_source_location" is undefined)"}},
      {"builtins",
       "cuda-12.4",
       "gcc-16",
       "c++17",
       "#include <functional>\n#include <cuda/std/tuple>",
       {R"(identifier "__array_rank" is undefined)"}},
      {"host-standard",
       "cuda-12.0",
       "clang++-19",
       "",
       "static_assert(__cplusplus == 201703L, \"older standard\");",
       {R"(static assertion failed with "older standard")"}},
      {"c++17", "cuda-13.2", "gcc-16", "", "#include <string>", {R"(identifier "char8_t" is undefined)"}},
  };
}

// NOLINTNEXTLINE(misc-multiple-inheritance): GoogleTest gives a fixture its parameter this way
class SlowLinuxRepair : public LinuxLabTest, public ::testing::WithParamInterface<LinuxRepairCase> {
 protected:
  // The lab's glibc, with the release number and the declarations of a later one.
  std::string make_host_with_glibc(const std::string& host, int minor) {
    scratch_.write(
        "glibc/features.h",
        fmt::format("#include_next <features.h>\n#undef __GLIBC_MINOR__\n#define __GLIBC_MINOR__ {}\n", minor));
    std::string declarations = "#include_next <bits/mathcalls.h>\n";
    for (const std::string& name : minor > 41 ? Strings{"cospi", "sinpi", "rsqrt"} : Strings{"cospi", "sinpi"}) {
      declarations += fmt::format("__MATHCALL ({},, (_Mdouble_ __x));\n", name);
    }
    scratch_.write("glibc/bits/mathcalls.h", declarations);
    const std::string directory = quote_for_shell(scratch_.path("glibc").string());
    return scratch_.write_script("compiler",
                                 fmt::format("exec {} \"$@\" -isystem {}", quote_for_shell(host), directory));
  }

  ProcessResult build_case(const Toolchain& toolchain, const GnuRepairs& repairs) {
    HostInvocation invocation = make_repaired_invocation(toolchain, repairs, ShimStore(scratch_.path("home")));
    if (invocation.shim) {
      // The shim would be a copy of this test program.
      invocation.shim->programs.clear();
      install(*invocation.shim);
      fs::copy_file(get_cudahost_path(), invocation.ccbin);
    }
    // That repair serves the commands that bypass the launcher.
    const fs::path nvcc = GetParam().repair == "c++17" ? toolchain.toolkit.nvcc : invocation.get_nvcc();
    Strings arguments{nvcc.string(), "-ccbin", invocation.ccbin.string(), "-arch=sm_75", "-c", "case.cu"};
    if (!GetParam().standard.empty()) arguments.push_back("-std=" + GetParam().standard);
    if (!GetParam().source.contains("main(")) return run(arguments);
    // As CMake and most Makefiles do, the project's C++ compiler links.
    arguments.emplace_back("-O2");
    return run({"sh", "-c",
                format_command_line(arguments) + " && g++ -pie case.o -L" +
                    quote_for_shell((toolchain.toolkit.root / "lib").string()) + " -lcudart_static"});
  }
};

TEST_P(SlowLinuxRepair, IsNecessaryAndSufficient) {
  const LinuxRepairCase& repair_case = GetParam();
  scratch_.write("case.cu", repair_case.source + '\n');
  const std::string host = find_test_compiler(repair_case.host);
  Inventory inventory(Machine{.environment = environment_});
  const Toolchain toolchain = inventory.assess_toolchain(
      inventory.find_toolkit(find_test_toolkit(repair_case.toolkit)),
      inventory.find_host(repair_case.glibc_minor > 0 ? make_host_with_glibc(host, repair_case.glibc_minor) : host));
  EXPECT_EQ(toolchain.support_status, SupportStatus::bridged);

  GnuRepairs repairs = find_needed_repairs(inventory, toolchain);
  EXPECT_THAT(build_case(toolchain, repairs), ::testing::AllOf(ExitsWithSuccess(), Not(ExitsWithSuccess("warning"))));
  ASSERT_EQ(std::erase_if(repairs, [&](const GnuRepair& repair) { return repair.name == repair_case.repair; }), 1U);
  const ProcessResult unrepaired = build_case(toolchain, repairs);
  EXPECT_NE(unrepaired.status, 0);
  for (const std::string& substring : repair_case.expected_diagnostic) {
    EXPECT_THAT(unrepaired.output + unrepaired.errors, HasSubstr(substring));
  }
}

INSTANTIATE_TEST_SUITE_P(, SlowLinuxRepair, ::testing::ValuesIn(get_linux_repair_cases()), [](const auto& test) {
  return replace_all(replace_all(test.param.repair, "-", "_"), "+", "x");
});

TEST(LinuxRepairs, EachHasACaseAndIsInTheManual) {
  const std::string manual = read_file(get_repository_root() / "docs/linux-hosts.md");
  for (const GnuRepair& repair : get_gnu_repairs()) {
    EXPECT_THAT(get_linux_repair_cases(), ::testing::Contains(::testing::Field(&LinuxRepairCase::repair, repair.name)));
    EXPECT_THAT(manual, HasSubstr("| `" + repair.name + "` |"));
  }
}

}  // namespace
}  // namespace cudahost::tests
