#include "shim/text/tokens.hpp"

#include "shim/text/constants.hpp"
#include "shim/text/raw_strings.hpp"
#include "support/rewriting.hpp"

namespace cudahost::tests {
namespace {

TEST(Tokens, KeepLiteralsNumbersAndDirectivesWhole) {
  EXPECT_THAT(get_spellings("a::b->c 1'000e-3f/**/u8\"\\\"\"'\"' LR\"x(\n# 1 \"b\"\n)\")x\" // d\n#pragma e f\n"),
              ::testing::ElementsAre("a", "::", "b", "->", "c", "1'000e-3f", "u8\"\\\"\"", "'\"'",
                                     "LR\"x(\n# 1 \"b\"\n)\")x\"", "#pragma e f"));
}

TEST(Tokens, ContinueADirectiveAfterALineSpliceOrInsideAComment) {
  EXPECT_THAT(get_spellings("#define A \\\n b\n#if c /* d\n e */\n#pragma f \"/*\"\ng"),
              ::testing::ElementsAre("#define A \\\n b", "#if c /* d\n e */", "#pragma f \"/*\"", "g"));
  EXPECT_EQ(TokenList("#define A \\\r\n b\r\nc")[1].line, 3U);
}

TEST(Tokens, EndAtTheEndOfAnUnterminatedLiteral) {
  for (const char* text : {"R\"", "R\"x(", "\"\\", "'"}) EXPECT_EQ(get_spellings(text), Strings{text});
}

TEST(Tokens, TakeTheirLocationFromLineMarkers) {
  const TokenList tokens("# 7 \"a.h\" 1 3\n\nR\"(\n)\" x\n#line 20\ny\n# 2 \"b.h\"\nz");
  EXPECT_EQ(tokens.format_marker(1), "# 9 \"a.h\" 3\n");
  EXPECT_EQ(tokens.format_marker(2), "# 20 \"a.h\" 3\n");
  EXPECT_EQ(tokens.format_marker(3), "# 2 \"b.h\"\n");
}

TEST(Rewriter, KeepsTheLinesAndMarkersOfReplacedTokens) {
  const auto replace_three = [](const TokenList&, Rewriter& rewriter) {
    rewriter.replace_tokens(0, 2, "x");
    rewriter.replace_token(1, "discarded");
  };
  EXPECT_EQ(rewrite("a\nb\n# 5 \"f\"\nc d", replace_three), "x\n\n# 5 \"f\"\n d");
}

TEST(Rewriter, InsertsLinesBeforeEarlierInsertionsAtTheSameToken) {
  const auto insert_three = [](const TokenList&, Rewriter& rewriter) {
    rewriter.insert_before(0, "attribute ");
    rewriter.insert_lines_before(0, "inner\n");
    rewriter.insert_lines_before(0, "outer\n");
  };
  EXPECT_EQ(normalize_spacing(rewrite("a", insert_three)), "outer inner attribute a");
}

TEST(RawStrings, LoseOnlyTheLinesThatClangAdds) {
  EXPECT_EQ(rewrite("R\"(\n\n)\";\n\n\n\nx", remove_lines_after_raw_strings), "R\"(\n\n)\";\n\nx");
  const std::string with_marker = "R\"(\n)\";\n# 30 \"a\"\nx";
  EXPECT_EQ(rewrite(with_marker, remove_lines_after_raw_strings), with_marker);
}

TEST(Constants, AreRespelledOnlyWhereTheFrontEndDiffers) {
  EXPECT_EQ(rewrite("16777217.f 1.00000005960464477539062501F '\\377z'", respell_constants),
            "1.67772160000000000e+07f 1.00000011920928955e+00f  ((int)65402U)");
  EXPECT_EQ(rewrite(R"("\x1234" "b" u"a", "\x12")", respell_constants), R"( u"\x1234" "b" u"a", "\x12")");
  const std::string unchanged = "0.1f 16777217. 0x1000001f 1e99f '\\377' 'ab' '\\n'";
  EXPECT_EQ(rewrite(unchanged, respell_constants), unchanged);
}

}  // namespace
}  // namespace cudahost::tests
