#include "verify/reports/diagnosis.hpp"

#include "diagnoses/explain.hpp"
#include "verify/tool_output.hpp"

namespace cudahost {
namespace {

SampleDiagnosis summarize_finding(const Finding& finding) {
  return {std::string(finding.diagnosis->code), sanitize_line(finding.causes.front()),
          sanitize_line(format_fix(finding.fixes.front()))};
}

}  // namespace

void diagnose_samples(std::vector<SampleResult>& samples, Inventory& inventory, const Toolchain* toolchain) {
  for (SampleResult& sample : samples) {
    if (sample.verdict != TestStatus::failed || (toolchain == nullptr && sample.failed_step != "run")) continue;
    // A long log has lost its middle, where the first error may have been.
    const std::string text = sample.log + '\n' + sample.detail;
    for (const Finding& finding : toolchain != nullptr ? explain_output(text, inventory, *toolchain)
                                                       : explain_log(scan_log(make_byte_source(text)), inventory)) {
      if (finding.breaks_build) sample.diagnoses.push_back(summarize_finding(finding));
    }
  }
}

}  // namespace cudahost
