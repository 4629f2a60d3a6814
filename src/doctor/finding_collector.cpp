#include "doctor/finding_collector.hpp"

#include <algorithm>

#include "diagnoses/catalogue.hpp"

namespace cudahost {
namespace {

// Returns `file`, or its nearest ancestor whose parent directory also contains `other_file`.
fs::path find_entry_in_common_directory(fs::path file, const fs::path& other_file) {
  while (file.parent_path().has_relative_path() && !is_inside(other_file, file.parent_path()))
    file = file.parent_path();
  return file;
}

}  // namespace

void FindingCollector::check_build(const ResolvedBuild& resolved) {
  for (const Diagnosis& diagnosis : get_catalogue()) {
    if (diagnosis.check == nullptr || (diagnosis.api == ComputeApi::cuda && !resolved.build.uses_cuda)) continue;
    FaultList faults(resolved.context.build_info);
    diagnosis.check(resolved, faults);
    for (const Fault& fault : faults.get_faults()) merge_fault(diagnosis, resolved, fault);
  }
}

void FindingCollector::merge_fault(const Diagnosis& diagnosis, const ResolvedBuild& resolved, const Fault& fault) {
  const Build& build = resolved.build;
  const auto [entry, is_new] = fault_indices_.try_emplace({diagnosis.code, fault.description}, faults_.size());
  if (is_new) {
    faults_.push_back({&diagnosis, fault.severity, resolved.context, build.name + ": " + fault.description});
    faults_.back().context.build_info = fault.build_info;
  }
  MergedFault& merged = faults_[entry->second];
  merged.build_ids.insert(build.file.string() + build.name);
  // A fix names the directory of this file, which must contain every project that has the fault.
  std::string& file = merged.context.build_info.file;
  file = find_entry_in_common_directory(file, build.file).string();
}

std::vector<Finding> FindingCollector::make_findings() const {
  std::vector<Finding> findings;
  for (const MergedFault& fault : faults_) {
    Evidence evidence{.text = fault.evidence};
    if (fault.build_ids.size() > 1) evidence.text += fmt::format(" (and in {} more)", fault.build_ids.size() - 1);
    findings.push_back(make_finding(*fault.diagnosis, fault.context, evidence));
    findings.back().breaks_build = fault.severity == Severity::error;
  }
  std::ranges::stable_partition(findings, &Finding::breaks_build);
  return findings;
}

}  // namespace cudahost
