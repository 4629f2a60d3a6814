#include "shim/msvc/attributes.hpp"

#include "support/rewriting.hpp"

namespace cudahost::tests {
namespace {

TEST(Attributes, AreTranslatedInEachPosition) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"int f() ATTRIBUTE(__cold__, format(printf, 1, 2));", "int f();"},
      {"static ATTRIBUTE(unused) int a;", "[[maybe_unused]] static int a;"},
      {"int a, b ATTRIBUTE(unused) = 1;", "int a, b [[maybe_unused]] = 1;"},
      {"void f(A<1, 2> a, B<1, 2> b ATTRIBUTE(unused));", "void f(A<1, 2> a, [[maybe_unused]] B<1, 2> b);"},
      {"auto f = [] ATTRIBUTE(always_inline) () {};", "auto f = [] () {};"},
      {"struct A { friend void f() ATTRIBUTE(noinline); };", "struct A { friend void f(); };"},
      {"struct A { int a; } ATTRIBUTE(may_alias);", "struct [[gnu::may_alias]] A { int a; };"},
      {"template <class T = A<int>> [[nodiscard]] T f() ATTRIBUTE(nothrow, optnone);",
       "template <class T = A<int>> [[clang::optnone]] [[nodiscard]] __declspec(nothrow) T f();"},
      {"extern \"C\" void f() ATTRIBUTE(noreturn);", "extern \"C\" [[gnu::noreturn]] __declspec(noreturn) void f();"},
      {"class A { public: char a[2] ATTRIBUTE(aligned(2 * 4)); };", "class A { public: alignas(2 * 4) char a[2]; };"},
      {"typedef struct {} ATTRIBUTE(aligned) A;", "typedef struct __declspec(align(16)) {} A;"},
      {"struct [[gnu::packed]] A { int a; };",
       "#pragma pack(push, 1)\nstruct [[gnu::packed]] A { int a; };\n#pragma pack(pop)"},
      {"typedef long long V ATTRIBUTE(vector_size(16), aligned(1));",
       "typedef __cudahost_aligned_vector<long long, (16), (1)> V;"},
      {"[[msvc::no_unique_address, clang::lifetimebound]] A a;",
       "[[msvc::no_unique_address, clang::lifetimebound]] A a;"},
      {"f(\"ATTRIBUTE(packed)\");", "f(\"ATTRIBUTE(packed)\");"},
  };
  // ATTRIBUTE(x) stands for __attribute__((x)).
  const auto expand = [](const std::string& text) {
    const TokenList tokens(text);
    Rewriter rewriter(tokens);
    for (size_t index = 0; index < tokens.size(); ++index) {
      if (tokens[index] != "ATTRIBUTE") continue;
      rewriter.replace_token(index, "__attribute__(");
      rewriter.insert_after(tokens.find_matching_bracket(index + 1), ")");
    }
    return rewriter.apply_edits();
  };
  for (const auto& [source, expected] : cases) {
    EXPECT_EQ(normalize_spacing(rewrite(expand(source), translate_attributes)), normalize_spacing(expected)) << source;
  }
}

TEST(Attributes, StopTheBuildAtTheirLineWhereTheirMeaningWouldBeLost) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"typedef int A __attribute__((mode(DI)));", "'mode'"},
      {"[[using clang: not_yet_invented]] int a;", "'not_yet_invented'"},
      {"enum __attribute__((packed)) A { a };", "'packed'"},
      {"struct A { char a; int b __attribute__((packed)); };", "'packed'"},
      {"struct A { struct B { char a; int b; } b; } __attribute__((packed));", "'packed'"},
      {"typedef int A __attribute__((aligned(1)));", "'aligned'"},
      {"int a __attribute__((aligned(16))), b;", "'aligned'"},
      {"__attribute__((aligned(16))) struct A {} a;", "'aligned'"},
      {"float a __attribute__((vector_size(16)));", "'vector_size'"},
      {"void f() __attribute__((noreturn)); A<decltype(&f)> a;", "'noreturn'"},
      {"#pragma options align=packed", "#pragma align"},
  };
  for (const auto& [source, construct] : cases) {
    EXPECT_THAT(rewrite("# 7 \"wire.h\" 1\n\n" + source + '\n', translate_attributes),
                ::testing::AllOf(HasSubstr("wire.h(8): error: "), HasSubstr(construct)))
        << source;
  }
}

}  // namespace
}  // namespace cudahost::tests
