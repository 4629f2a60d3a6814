#pragma once

#include <functional>
#include <string>
#include <vector>

#include "apply/plan.hpp"
#include "diagnoses/finding.hpp"

namespace cudahost {

// The verdict of a build that neither confirms nor refutes the choice.
inline constexpr const char* kNotProved = "not proved";

struct TestBuildResult {
  Toolchain toolchain;
  std::string method;   // what was built, and through what
  std::string verdict;  // "passed" only when a GPU ran it
  std::string reason;   // for a failure, and for kNotProved
  std::string log;
  std::vector<Finding> findings;  // of a failure

  [[nodiscard]] bool has_failed() const { return !reason.empty() && verdict != kNotProved; }
};

using ProofProgress = std::function<void(const std::string& subject)>;

// Builds with each new rule of `plan`: through MSBuild where Microsoft's and NVIDIA's targets are installed, and else
// with nvcc directly. It stops after the first rule that fails. The plan's shims must be installed.
std::vector<TestBuildResult> prove_plan(Inventory& inventory, const Plan& plan, const ProofProgress& report_progress);

}  // namespace cudahost
