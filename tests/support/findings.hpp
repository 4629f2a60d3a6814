#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "diagnoses/explain.hpp"
#include "support/fake_machine.hpp"

namespace cudahost::tests {

inline Strings get_diagnostic_codes(const std::vector<Finding>& findings) {
  Strings codes;
  for (const Finding& finding : findings) codes.emplace_back(finding.diagnosis->code);
  return codes;
}

inline void expect_cause_and_fix(const Finding& finding) {
  SCOPED_TRACE(std::string(finding.diagnosis->code));
  ASSERT_FALSE(finding.causes.empty() || finding.fixes.empty());
  for (const std::string& cause : finding.causes) EXPECT_NE(cause, "");
  for (const Fix& fix : finding.fixes) EXPECT_NE(fix.text, "");
}

inline std::vector<Finding> diagnose_log(std::string_view log, FakeMachine& machine) {
  return explain_log(scan_log(make_byte_source(log)), machine.inventory());
}

// On a machine with nothing installed.
inline std::vector<Finding> diagnose_log(std::string_view log) {
  static FakeMachine empty_machine(false);
  return diagnose_log(log, empty_machine);
}

}  // namespace cudahost::tests
