#include "diagnoses/catalogue.hpp"

#include <set>

#include "diagnoses/reference_page.hpp"
#include "platform/files.hpp"
#include "support/findings.hpp"
#include "support/locations.hpp"

namespace cudahost::tests {
namespace {

std::string collapse_spaces(std::string_view text) {
  const std::vector<std::string_view> tokens = split(text, " ");
  return join_strings(Strings(tokens.begin(), tokens.end()), " ");
}

TEST(Catalogue, CodesAreUnique) {
  std::set<std::string_view> codes;
  for (const auto& diagnosis : get_catalogue()) EXPECT_TRUE(codes.insert(diagnosis.code).second) << diagnosis.code;
}

TEST(Catalogue, EachRecordIsCompleteAndReachable) {
  for (const auto& diagnosis : get_catalogue()) {
    SCOPED_TRACE(std::string(diagnosis.code));
    for (const std::string_view text : {diagnosis.code, diagnosis.title, diagnosis.cause, diagnosis.fix})
      EXPECT_FALSE(text.empty());
    EXPECT_TRUE(!diagnosis.signatures.empty() || diagnosis.check != nullptr);
    // The tests of log forms reach a record through its example.
    EXPECT_EQ(diagnosis.example.empty(), diagnosis.signatures.empty());
    EXPECT_TRUE(diagnosis.superseded_by.empty() ||
                std::ranges::contains(get_catalogue(), diagnosis.superseded_by, &cudahost::Diagnosis::code));
  }
}

TEST(Catalogue, ReferencePageIsCurrent) {
  EXPECT_EQ(replace_all(read_file(get_repository_root() / "docs/diagnoses.md"), "\r", ""), format_reference_page())
      << "run `cudahost explain --codes > docs/diagnoses.md`";
}

TEST(Catalogue, EachExampleGivesItsOwnCodeWithItsLineAsEvidence) {
  for (const auto& diagnosis : get_catalogue()) {
    if (diagnosis.example.empty()) continue;
    const std::vector<Finding> findings = diagnose_log(fmt::format("first line\n{}\nlast line\n", diagnosis.example));
    ASSERT_EQ(get_diagnostic_codes(findings), Strings{std::string(diagnosis.code)});
    EXPECT_EQ(findings[0].evidence.line, 2U) << diagnosis.code;
    EXPECT_EQ(findings[0].evidence.text, collapse_spaces(diagnosis.example));
    expect_cause_and_fix(findings[0]);
  }
}

}  // namespace
}  // namespace cudahost::tests
