#include "shim/gnu/assignment_clauses.hpp"
#include "shim/gnu/function_attributes.hpp"
#include "shim/gnu/packed_members.hpp"
#include "support/rewriting.hpp"

namespace cudahost::tests {
namespace {

TEST(PackedMembers, GetTheLimitOfThePragmaInEffect) {
  constexpr std::string_view kClass = "\nstruct S { int x __attribute__((unused, aligned(16))); };\n";
  for (const char* pragmas : {"#pragma pack(2)", "#pragma pack (push, 2)\n#pragma pack(push, 8)\n#pragma pack(pop)",
                              "#pragma pack(2)\n#pragma pack(push, a, 4)\n#pragma pack(push)\n#pragma pack(pop, a)"}) {
    EXPECT_THAT(rewrite(pragmas + std::string(kClass), limit_packed_alignments),
                HasSubstr("(unused, __packed__, __aligned__((16) < 2 ? (16) : 2))"))
        << pragmas;
  }
  for (const char* pragmas : {"", "#pragma pack(2)\n#pragma pack()", "#pragma pack(push, 2)\n#pragma pack(pop)"}) {
    EXPECT_THAT(rewrite(pragmas + std::string(kClass), limit_packed_alignments), HasSubstr(kClass)) << pragmas;
  }
}

TEST(PackedMembers, ExcludeClassesVariablesAndTypedefs) {
  constexpr std::string_view kText = R"(#pragma pack(1)
alignas(8) int global;
struct alignas(8) Outer { struct alignas(8) Inner {}; struct Other {} __attribute__((aligned(8)));
  alignas(8) static int shared; typedef int Word __attribute__((aligned(8))); void f() { alignas(8) int local; } };)";
  EXPECT_EQ(rewrite(kText, limit_packed_alignments), kText);
}

TEST(AssignmentClauses, BecomeOneDefaultArgumentForEachConjunct) {
  EXPECT_THAT(rewrite("struct S { template <class U> S& operator=(U&& u) requires A<U&&> && (f<U>()) {} };",
                      repeat_assignment_clauses),
              HasSubstr("<class U, class = typename ::__cudahost_enable<(A<U&&>)>::type, "
                        "class = typename ::__cudahost_enable<((f<U>()))>::type> S& operator="));
}

TEST(AssignmentClauses, StayWhereAnArgumentWouldChangeTheirMeaning) {
  for (const char* text :
       {"template <class U> S& operator=(const U&) requires A<U> {}",
        "template <class U> S& operator=(U&&) requires A<U> && B<U> || C<U> {}",
        "template <class U> S& operator=(U&& u) requires A<decltype(u)> {}",
        "template <class U> S& operator=(U&&) requires requires { U(); } {}",
        "template <class U> S& operator=(U&&) requires A<U>;",
        "template <class U> S& S::operator=(U&&) requires A<U> {}", "S& operator=(S&&) requires A<T> {}"}) {
    EXPECT_EQ(rewrite(text, repeat_assignment_clauses), text);
  }
}

std::string check_function_types(std::string_view use) {
  constexpr std::string_view kFunctions = R"(# 1 "stdlib.h" 3
void exit(int) noexcept __attribute__((__noreturn__)); void free(void*) noexcept __attribute__((nothrow));
# 1 "a.cu"
[[gnu::nothrow]] void calm(); [[noreturn]] void stop();
)";
  return rewrite(fmt::format("{}{}", kFunctions, use), [](const TokenList& tokens, Rewriter& rewriter) {
    reject_attributed_function_types(tokens, {.is_clang = true}, rewriter);
  });
}

TEST(AttributedFunctionTypes, StopTheBuildOnlyAsTemplateArguments) {
  for (const char* use : {"Box<decltype(&std::exit)> x;", "Pair<Box<int>, decltype(calm)*> x;",
                          "using F = decltype(&exit); Box<F> x;", "typedef decltype(calm) F; Box<F> x;"}) {
    EXPECT_THAT(check_function_types(use), HasSubstr("a.cu(2): error: to clang, the attribute")) << use;
  }
  for (const char* use : {"Owner<char, decltype(&free)> x;", "Box<decltype(&stop)> x;", "Box<decltype(calm())> x;",
                          "Box<decltype(&Task::exit)> x;", "auto x = reinterpret_cast<decltype(&exit)>(y);",
                          "void f(Box<int>, decltype(&exit));", "using F = decltype(&exit); F x;"}) {
    EXPECT_THAT(check_function_types(use), Not(HasSubstr("error"))) << use;
  }
}

}  // namespace
}  // namespace cudahost::tests
