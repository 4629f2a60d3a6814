#include "toolchain/preprocessor.hpp"

#include <gmock/gmock.h>

#include "base/text.hpp"

namespace cudahost::tests {
namespace {

// A line that is only possibly active is followed by the directive that decides it.
Strings format_active_lines(std::string_view header, const Macros& macros) {
  Strings lines;
  for (const auto& [text, condition] : find_active_lines(header, macros)) {
    if (!text.starts_with("#define")) lines.push_back(condition.empty() ? text : text + " " + condition);
  }
  return lines;
}

TEST(Preprocessor, EvaluatesEveryIntegerOperator) {
  for (const auto& [expression, expected] :
       std::map<std::string, long long>{{"A * 100 + 4 >= 1204", 1},
                                        {"1 || 0 && 0", 1},
                                        {"10 - 3 - 2", 5},
                                        {"defined ZERO && !defined(B) && !ZERO", 1},
                                        {"(A > 12) || (A == 12 && B > 0)", 0},
                                        {"1944 / 100 * 2 + -7 / 2", 35},
                                        {"-7 % 4 + A % 5 * 10", 17},
                                        {"(-9223372036854775807 - 1) % -1", 0},
                                        {"1 << 2 + 1 <= 8", 1},
                                        {"-16 >> 2", -4},
                                        {"1 | 6 ^ 3 & 10", 5},
                                        {"~0 + +0x10L + 010 + 0b11", 26},
                                        {"A != 12 ? 1 : ZERO ? 2 : 3", 3},
                                        {"(-1 < 0) + (-1 < 0U) * 2 + true * 4", 5},
                                        {"ZERO && __has_include(<x>) || ZERO && 1 / ZERO", 0},
                                        {"F((1)) || A", 1}}) {
    EXPECT_EQ(evaluate_condition(expression, {{"A", 12}, {"ZERO", 0}}), expected) << expression;
  }
}

TEST(Preprocessor, NamesWhatItCannotEvaluate) {
  for (const auto& [expression, expected] :
       std::map<std::string, std::string>{{"1 && !__has_include(<x>)", "the call of __has_include"},
                                          {"1 / 0", "a division by zero"},
                                          {"1 << 64", "a shift count"},
                                          {"1e3", "the literal 1e3"},
                                          {"1 || 'a'", "the syntax at `'a'`"},
                                          {"1 2", "the syntax at `2`"},
                                          {"(1 +", "an incomplete expression"},
                                          {std::string(100000, '('), "the syntax at"}}) {
    const auto value = evaluate_condition(expression, {});
    ASSERT_FALSE(value.has_value()) << expected;
    EXPECT_THAT(value.error(), ::testing::HasSubstr(expected));
  }
}

TEST(Preprocessor, KeepsOnlyTheActiveLines) {
  const char* header =
      "#ifdef B\r\n#if 1\r\nno\r\n#else\r\nno\r\n#endif\r\n# elif A /* x\r\n */ == \\\r\n 1 // y\r\n  "
      "yes\r\n#else\r\nno\r\n"
      "#endif\r\n#endif\r\nlast";
  EXPECT_EQ(format_active_lines(header, {{"A", 1}}), (Strings{"yes", "#endif", "last"}));
}

TEST(Preprocessor, MarksTheLinesThatDependOnAnUnevaluatedCondition) {
  const char* header =
      "#if F(1)\n#define MAYBE 1\na\n#if 0\nno\n#endif\n#else\nb\n#endif\n"
      "#define LIMIT 3\n#define SUM 1 + 2\n"
      "#if LIMIT == 3 && defined SUM\nc\n#endif\n#ifndef MAYBE\nd\n#endif\n#if SUM\ne\n#endif\n";
  EXPECT_EQ(format_active_lines(header, {}),
            (Strings{"a #if F(1)", "b #if F(1)", "c", "d #ifndef MAYBE", "e #if SUM"}));
}

}  // namespace
}  // namespace cudahost::tests
