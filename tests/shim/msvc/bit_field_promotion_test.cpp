#include "shim/msvc/bit_field_promotion.hpp"

#include "support/rewriting.hpp"

namespace cudahost::tests {
namespace {

constexpr std::string_view kPixelClass = "struct Pixel { unsigned red : 5, blue : (6); }; ";

// The operands that the pass converts, as they are spelled.
Strings list_promoted_operands(std::string_view text) {
  constexpr std::string_view kCast = "static_cast<::__cudahost_promoted<decltype((";
  const std::string result = rewrite(text, promote_bit_fields);
  Strings operands;
  for (size_t offset = result.find(kCast); offset != std::string::npos; offset = result.find(kCast, offset + 1))
    operands.emplace_back(extract_between(std::string_view(result).substr(offset), kCast, ")), decltype"));
  return operands;
}

Strings list_promoted_in_statement(std::string_view statement) {
  return list_promoted_operands(fmt::format("{}__declspec(__device__) int f() {{ {} }}", kPixelClass, statement));
}

TEST(BitFieldPromotion, ConvertsTheWholePostfixExpression) {
  for (const std::string operand : {"p.red", "p->blue", "::n::rows[i + 1].get<2>(x)->red", "Pixel{}.red", "(*p).red",
                                    "make()(1).red", "Box<T>::template get<0>().red"}) {
    for (const char* statement : {"return @ - 1;", "if (c) x = -@;", "x = (float)@ * y;", "x /= ((@));", "x = y <= @;",
                                  "x = c ? @ : -1;", "x = y > (@);"}) {
      EXPECT_EQ(list_promoted_in_statement(replace_all(statement, "@", operand)), Strings{operand}) << statement;
    }
  }
  EXPECT_EQ(list_promoted_in_statement("return a[p.red + 1].blue - 1;"), (Strings{"a[p.red + 1].blue", "p.red"}));
}

TEST(BitFieldPromotion, ConvertsAnExpressionWhoseResultIsTheBitField) {
  for (const std::string operand : {"++p.red", "--(p.red)", "++ ++p.red", "(p.red = 1) += 2"}) {
    EXPECT_EQ(list_promoted_in_statement(fmt::format("return ({}) - 1;", operand)), Strings{operand});
  }
  for (const std::string operand : {"p.red = f<1, 2>(x)", "p.red <<= c ? 1 : 2", "p.red = q.blue"}) {
    EXPECT_EQ(list_promoted_in_statement(fmt::format("return -(x, {});", operand)), Strings{operand});
    EXPECT_EQ(list_promoted_in_statement(fmt::format("return c ? {} : -1;", operand)), Strings{operand});
  }
  for (const char* statement : {"return (x, (y, p.red)) - 1;", "return x+++p.red;", "auto x = +p.red;",
                                "return c ? x, p.red : -1;", "return compl p.red;", R"(printf("%d", p.red);)"}) {
    EXPECT_EQ(list_promoted_in_statement(statement), Strings{"p.red"}) << statement;
  }
}

TEST(BitFieldPromotion, ConvertsTheWholeDivisorOfACompoundAssignment) {
  const std::string result = rewrite(fmt::format("{}int x = (p.red%=q.blue-1, y);", kPixelClass), promote_bit_fields);
  EXPECT_THAT(result, ::testing::ContainsRegex(R"(p\.red%= ::__cudahost_promoted_divisor<.*true>\( static_cast)"));
  EXPECT_THAT(result, HasSubstr("(q.blue)-1), y);"));
}

TEST(BitFieldPromotion, LeavesOtherUsesAsTheyAre) {
  for (const char* statement :
       {"x = p.red;", "p.red = -1;", "p.red -= 1;", "*p.red <<= 1;", "x = y + p.red++;", "++p.red;", "f(p.red) - 1;",
        "f<T>(p.red) - 1;", "x = -p.red();", "x = -p.red<int>();", "(c ? p.red : q.blue) = 1;", "f(x, p.red) - 1;",
        "x = P{.red = 1} - 1;", "case 1: p.red = 1;", "x = -*p.red = 1;", "x = -++p.red[0];", "p.red /= 10;",
        "x = red - 1;"}) {
    EXPECT_EQ(list_promoted_in_statement(statement), Strings{}) << statement;
  }
  EXPECT_EQ(list_promoted_operands(fmt::format("{}int on_host() {{ return p.red - 1; }}", kPixelClass)), Strings{});
}

TEST(BitFieldPromotion, ConvertsAMemberThatIsNamedWithoutAnObject) {
  const std::string text = R"(struct Pixel { union { struct { unsigned red : 5; }; int all; };
    HD int f() { return red - 1; } HD int local() { T* red; return red - 1; }
    HD int parameter(const unsigned& red) { return red - 1; } static HD int other() { return red - 1; } };
    struct Derived : Pixel { HD int g() { return 1 - red; } };
    HD int Pixel::h() { return 2 * red; }
    struct Other { HD int f(int red) { return red - 1; } };)";
  EXPECT_EQ(list_promoted_operands(replace_all(text, "HD", "__declspec(__device__)")), Strings(3, "red"));
}

TEST(BitFieldPromotion, CoversAnExternalLibraryAndTheSdkClassesThatTheCodeNames) {
  const std::string function = "__declspec(__device__) int f(Item i) { return i.Type - 1; }\n";
  const std::string sdk = R"(# 1 "C:\\Kits\\um\\winnt.h" 3
typedef struct { unsigned Type : 3; } Item; struct Other { long long Type : 52; };
constexpr int g(Item i) { return i.Type - 2; }
# 1 "main.cu"
)";
  EXPECT_EQ(list_promoted_operands(sdk + function), Strings{"i.Type"});
  EXPECT_EQ(list_promoted_operands(sdk + replace_all(function, "Item", "Mine")), Strings{});
  EXPECT_EQ(list_promoted_operands("# 1 \"C:/libs/item.h\" 3\nstruct Item { unsigned Type : 3; };\n" + function),
            Strings{"i.Type"});
}

TEST(BitFieldPromotion, TakesNoOtherColonForAWidth) {
  EXPECT_EQ(list_promoted_operands(R"(struct S { struct red : Base {}; enum blue : int; int x = c ? (int) red : 3;
    void f() { for (int red : all) {} switch (x) { case 1: T blue : 2; } } }; int y = s.red - s.blue;)"),
            Strings{});
}

TEST(BitFieldPromotion, StopsAtAFieldThatItCannotJudge) {
  EXPECT_THAT(rewrite("struct A { long long n : kBits; }; int x = a.n - 1;", promote_bit_fields),
              HasSubstr("n : kBits; static_assert((kBits) < 32"));
  EXPECT_THAT(
      rewrite("struct A { long long n : 3; }; struct B { long long n : 40; }; int x = a.n - 1;", promote_bit_fields),
      HasSubstr("error: the bit-fields named 'n' have widths"));
  EXPECT_THAT(rewrite("struct A { const unsigned n : 3; }; int x = a.n - 1;", promote_bit_fields),
              HasSubstr("error: clang-cl promotes the const bit-field 'n'"));
}

}  // namespace
}  // namespace cudahost::tests
