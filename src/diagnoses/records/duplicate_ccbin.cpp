#include <algorithm>

#include "diagnoses/fixes.hpp"
#include "diagnoses/records/topics.hpp"
#include "diagnoses/resolved_build.hpp"
#include "toolchain/nvcc_variables.hpp"

namespace cudahost {
namespace {

void check_duplicate_ccbin(const ResolvedBuild& resolved, FaultList& faults) {
  const ChoiceEntries& entries = resolved.ccbin_entries;
  if (entries.size() < 2) return;
  const Version cuda = resolved.context.get_cuda_version();
  const bool is_fatal = !cuda.empty() && cuda < Version{11};
  const auto has_first_host = [&entries](const ChoiceEntry& entry) {
    return entry.value.host == entries.front().value.host;
  };
  if (!is_fatal && std::ranges::all_of(entries, has_first_host)) return;

  Strings descriptions;
  for (const ChoiceEntry& entry : entries) {
    const std::string& host = *entry.value.host;
    descriptions.push_back(fmt::format("{} from {}", host.empty() ? "the toolset's cl.exe" : host, entry.source));
  }
  faults.add(is_fatal ? Severity::error : Severity::warning, "nvcc gets " + join_strings(descriptions, ", then "));
}

void advise_duplicate_ccbin(const DiagnosticContext& context, Finding& finding) {
  if (!context.is_local) return;
  const Environment& environment = context.get_machine().environment;
  const std::string_view origin = environment.get("CONDA_PREFIX").empty() ? "" : "; conda's activation sets it";
  for (const char* variable : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) {
    const std::string flags = environment.get(variable);
    if (!flags.contains("-ccbin") && !flags.contains("--compiler-bindir")) continue;
    if (flags == environment.get(kInjectedFlagsVariable)) continue;
    finding.fixes.push_back(
        {fmt::format("Take `-ccbin` out of `{}`, which is `{}` here{}.", variable, trim_whitespace(flags), origin)});
  }
  if (!finding.fixes.empty()) finding.fixes.push_back({"Take `-ccbin` out of the project's flags."});
}

}  // namespace

Diagnoses make_duplicate_ccbin_diagnoses() {
  return {
      {.code = "duplicate-ccbin",
       .title = "nvcc is given two host compilers",
       .example = "nvcc fatal   : redefinition of argument 'compiler-bindir'",
       .cause = "The project passes `-ccbin` and so does something else, often conda's activation through "
                "`NVCC_PREPEND_FLAGS`. Old toolkits stop; newer ones take the last.",
       .fix = "Keep one: take `-ccbin` out of the project's flags, or out of `NVCC_PREPEND_FLAGS` and "
              "`NVCC_APPEND_FLAGS`.",
       .signatures = {{.steps = {"redefinition of argument 'compiler-bindir'"}},
                      {.steps = {"nvcc fatal|nvcc error", "incompatible redefinition for option 'compiler-bindir'"},
                       .max_gap = 1}},
       .check = check_duplicate_ccbin,
       .advise = advise_duplicate_ccbin},
  };
}

}  // namespace cudahost
