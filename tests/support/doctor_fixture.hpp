#pragma once

#include <ranges>

#include "doctor/doctor.hpp"
#include "support/findings.hpp"

namespace cudahost::tests {

// `doctor` on a FakeMachine.
class DoctorTest : public ::testing::Test {
 protected:
  explicit DoctorTest(bool windows) : machine_(windows) {}

  // The codes of the findings for `project`, or for the shell if it is empty. A warning's code ends in a question mark.
  Strings run_doctor(const fs::path& project = {}) {
    Inventory& inventory = machine_.inventory();
    request_.builds = project.empty() ? std::vector{Build()} : read_builds(machine_.path(project), inventory);
    const std::vector<Finding> findings = diagnose_builds(request_, inventory).findings;
    report_ = format_findings(findings);
    Strings names = get_diagnostic_codes(findings);
    for (auto&& [name, finding] : std::views::zip(names, findings)) name += finding.breaks_build ? "" : "?";
    return names;
  }

  FakeMachine machine_;
  DoctorRequest request_;
  std::string report_;
};

}  // namespace cudahost::tests
