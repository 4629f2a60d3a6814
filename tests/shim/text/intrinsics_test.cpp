#include "shim/text/intrinsics.hpp"

#include "shim/line_marker.hpp"
#include "shim/text/capabilities.hpp"
#include "shim/text/host_text.hpp"
#include "support/rewriting.hpp"

namespace cudahost::tests {
namespace {

constexpr const char* kIntrinsicsText = R"(
typedef float __m128 __attribute__((__vector_size__(16)));
typedef __bf16 __m128bh;
#pragma GCC target("avx10.2")
static inline __m128 __attribute__((target("sse"))) _mm_inner(void) { return __builtin_inner("%?\\"); }
static inline __m128 _mm_used(void) { return _mm_inner(); }
static inline __m128bh _mm_unused(void) { return __builtin_unused(); }
# 2 "main.cu"
auto value = _mm_used();
)";

class Intrinsics : public ::testing::Test {
 protected:
  std::string translate() {
    const std::string header = escape_file_name(scratch_.path("include/xmmintrin.h").string());
    return rewrite(fmt::format("# 1 \"{}\" 3{}", header, kIntrinsicsText),
                   [](const TokenList& tokens, Rewriter& rewriter) { declare_used_intrinsics(tokens, {}, rewriter); });
  }

  TestDirectory scratch_;
};

TEST_F(Intrinsics, GiveTheFrontEndDeclarationsAndTheHostDefinitions) {
  scratch_.write("include/immintrin.h");
  const std::string translated = translate();
  const std::string for_front_end = translated.substr(translated.find('\n', translated.find("cudahost begin")));
  EXPECT_EQ(normalize_spacing(for_front_end),
            normalize_spacing("typedef float __m128 __attribute__((__vector_size__(16))); __m128 _mm_used(void);\n"
                              "#pragma cudahost end\nauto value = _mm_used();"));

  const std::string for_host = restore_host_text(translated).value_or("");
  for (const char* part :
       {"#pragma GCC target", R"(__builtin_inner("%?\\"))", "{ return _mm_inner(); }", "__m128bh;"}) {
    EXPECT_THAT(for_host, HasSubstr(part));
  }
  EXPECT_THAT(for_host, Not(HasSubstr("_mm_unused")));
  EXPECT_THAT(for_host, Not(HasSubstr("cudahost begin")));
}

TEST_F(Intrinsics, IgnoreUserAndMsvcHeaders) {
  EXPECT_THAT(translate(), ::testing::EndsWith(kIntrinsicsText));
  scratch_.write("include/immintrin.h");
  scratch_.write("include/vcruntime.h");
  EXPECT_THAT(translate(), ::testing::EndsWith(kIntrinsicsText));
}

TEST(HostText, FailsWhenTheFrontEndLosesAPragma) {
  const std::string attached = attach_host_text("int front;", "int host;");
  EXPECT_EQ(restore_host_text("int a;"), std::nullopt);
  for (const char* pragma : {"cudahost begin", "cudahost end"}) {
    EXPECT_THAT([&] { return restore_host_text(replace_all(attached, pragma, "other") + attached); },
                ThrowsError(ExitCode::check_failed, "out of order"));
  }
}

TEST(BuiltinReturnType, IsReadFromClangsAndGccsSpelling) {
  EXPECT_EQ(parse_return_type("unsigned long long (unsigned long long, int *) noexcept"), "unsigned long long");
  EXPECT_EQ(parse_return_type("void *(void (*)(int))"), "void *");
  EXPECT_EQ(parse_return_type("__vector(4) float(__vector(4) float, int) throw ()"), "__vector(4) float");
  EXPECT_EQ(parse_return_type("void (...) noexcept"), "");
  EXPECT_EQ(parse_return_type(""), "");
}

}  // namespace
}  // namespace cudahost::tests
