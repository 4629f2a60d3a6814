#include "shim/gnu/language_rule_check.hpp"

#include "base/error.hpp"
#include "platform/files.hpp"
#include "shim/text/host_text.hpp"
#include "support/test_directory.hpp"

namespace cudahost::tests {
namespace {

// Runs the g++ on PATH as a host whose default standard is C++20.
class LanguageRuleCheck : public ::testing::Test {
 protected:
  // Returns the error message, or an empty string.
  std::string check_code(const std::string& code, const Strings& options = {}) {
    const fs::path object = scratch_.path("main.o");
    Command compile{
        Environment::current().find_program("g++").value_or("g++"),
        {"-std=gnu++20", "-c", scratch_.write("main.cpp", code).string(), "-o", object.string(), "-std=gnu++17"},
        Environment::current(),
        scratch_.path()};
    append(compile.arguments, options);
    std::string message;
    try {
      if (compile_and_compare_standards(compile, "-std=gnu++17") != 0) return "the compile failed";
    } catch (const Error& error) {
      message = error.what();
    }
    EXPECT_EQ(is_file(object), message.empty());
    return message;
  }

  TestDirectory scratch_;
};

constexpr const char* kReversedComparison = R"(
struct A { bool operator==(long) const { return true; } };
struct B { operator long() const { return 1; } bool operator==(const A&) const { return false; } };
int before() { return 0; }
bool compare(A a, B b) { return a == b; })";

TEST_F(LanguageRuleCheck, NamesTheSymbolWhoseMeaningChanges) {
  EXPECT_THAT(check_code(kReversedComparison), HasSubstr("'A::operator==(long) const' has another meaning"));
  EXPECT_THAT(check_code("struct A { A() = default; }; char bytes[__is_aggregate(A) ? 4 : 5];"), HasSubstr("'bytes'"));
  EXPECT_THAT(check_code("struct A { int id; }; bool ask() { return __is_constructible(A, int); }", {"-O2", "-flto"}),
              HasSubstr("'ask()'"));
  EXPECT_THAT(check_code(kReversedComparison, {"-g"}), HasSubstr("has another meaning"));
}

TEST_F(LanguageRuleCheck, ShowsWhyOnlyTheOlderStandardCompilesAFile) {
  EXPECT_THAT(check_code("struct A { A() = default; int id; }; A value{1};"),
              ::testing::AllOf(HasSubstr("the same -std"), HasSubstr("no matching function")));
  EXPECT_EQ(check_code("invalid under both"), "the compile failed");
}

TEST_F(LanguageRuleCheck, AcceptsEqualCodeWhateverTheOptions) {
  EXPECT_EQ(check_code("struct A { A() = default; ~A(); }; void use() { A a; throw 1; }",
                       {"-g", "-O2", "--coverage", "-fsanitize=address", "-frecord-gcc-switches", "-save-temps"}),
            "");
  EXPECT_EQ(check_code("int get_id() { return 1; }"), "");
}

TEST_F(LanguageRuleCheck, ComparesCodeThatCompilesOnlyWithOptimization) {
  const std::string immediate = R"(static inline void emit(int n) { asm("" : : "i"(n)); } void use() { emit(1); })";
  EXPECT_EQ(check_code(immediate, {"-O2"}), "");
  EXPECT_THAT(check_code(immediate + kReversedComparison, {"-O2"}), HasSubstr("'compare(A, B)'"));
}

TEST(LanguageRuleRequest, PassesThroughTheFrontEndInAPragma) {
  EXPECT_TRUE(has_rule_check_request(restore_host_text(format_rule_check_request()).value()));
  EXPECT_FALSE(has_rule_check_request("int id;"));
}

}  // namespace
}  // namespace cudahost::tests
