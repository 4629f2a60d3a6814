#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "diagnoses/finding.hpp"
#include "diagnoses/resolved_build.hpp"

namespace cudahost {

// Runs the records' checks. A solution has hundreds of builds and few distinct faults, so equal faults are merged.
class FindingCollector {
 public:
  void check_build(const ResolvedBuild& resolved);

  // Errors first.
  [[nodiscard]] std::vector<Finding> make_findings() const;

 private:
  struct MergedFault {
    const Diagnosis* diagnosis;
    Severity severity;
    DiagnosticContext context;
    std::string evidence;
    std::set<std::string> build_ids;
  };

  void merge_fault(const Diagnosis& diagnosis, const ResolvedBuild& resolved, const Fault& fault);

  std::vector<MergedFault> faults_;
  std::map<std::pair<std::string_view, std::string>, size_t> fault_indices_;  // by code and description
};

}  // namespace cudahost
