#include "diagnoses/records/topics.hpp"
#include "diagnoses/rejected_host.hpp"
#include "diagnoses/resolved_build.hpp"

namespace cudahost {
namespace {

bool is_below_stl_minimum(const DiagnosticContext& context, const Toolkit& toolkit) {
  return context.build_info.limit.empty() || toolkit.version < context.build_info.limit;
}

void report_stl_rejection(const ResolvedBuild& resolved, FaultList& faults, bool is_for_toolkit) {
  const Toolchain* toolchain = resolved.get_rejected_toolchain();
  if (toolchain == nullptr || !toolchain->library_requirement) return;
  if (toolchain->library_requirement->is_for_toolkit != is_for_toolkit) return;
  faults.add_error(format_rejection(*toolchain, toolchain->reason)).limit = toolchain->library_requirement->min_version;
}

void check_stl_needs_newer_cuda(const ResolvedBuild& resolved, FaultList& faults) {
  report_stl_rejection(resolved, faults, /*is_for_toolkit=*/true);
}

void check_stl_needs_newer_clang(const ResolvedBuild& resolved, FaultList& faults) {
  report_stl_rejection(resolved, faults, /*is_for_toolkit=*/false);
}

void advise_stl_needs_newer_cuda(const DiagnosticContext& context, Finding& finding) {
  const Version& minimum = context.build_info.limit;
  RejectedHost rejected = identify_rejected_host(context, HostKind::msvc, context.build_info.msvc);
  if (rejected.newest_accepted.empty()) {  // the toolkit is unknown, so assume the last one below the minimum
    for (const Release& release : get_releases()) {
      if (release.last < minimum) rejected.newest_accepted = release.newest_msvc;
    }
  }
  suggest_accepted_host(rejected, finding);
  if (!rejected.version.empty() && !suggest_installed_toolkit(rejected, finding))
    suggest_newer_release(rejected, finding, [&minimum](const Release& release) { return release.last >= minimum; });

  if (minimum.empty()) return;
  if (rejected.version.empty()) finding.fixes.push_back({fmt::format("Install CUDA {} or later.", minimum.text())});
  finding.fixes.push_back(
      {"Define `_ALLOW_COMPILER_AND_STL_VERSION_MISMATCH`, at the risk of errors inside the library."});
}

void advise_stl_needs_newer_clang(const DiagnosticContext& context, Finding& finding) {
  const Version& minimum = context.build_info.limit;
  const auto toolchain = find_best_toolchain(context, HostKind::clang_cl, SupportStatus::bridged,
                                             [&minimum](const Host& host) { return host.version >= minimum; });
  if (toolchain) {
    finding.fixes.push_back(
        {format_display_name(toolchain->host) + " is installed", make_selection_command(context, *toolchain)});
  } else if (!minimum.empty()) {
    finding.fixes.push_back({fmt::format("Install LLVM {} or later, or an older MSVC toolset.", minimum[0])});
  }
}

}  // namespace

Diagnoses make_msvc_library_diagnoses() {
  return {
      {.code = "stl-needs-newer-cuda",
       .platform = PlatformFilter::on_windows,
       .title = "Microsoft's standard library needs a newer toolkit",
       .example = "error STL1002: Unexpected compiler version, expected CUDA 12.4 or newer.",
       .cause = "Each release of Microsoft's library names the oldest toolkit that can parse it, independently of "
                "NVIDIA's own check.",
       .fix = "Use an older MSVC toolset or a newer toolkit. Defining `_ALLOW_COMPILER_AND_STL_VERSION_MISMATCH` skips "
              "the check, at the risk of errors inside the library.",
       .signatures = {{.steps = {"Unexpected compiler version, expected CUDA"}, .read = read_version_limit},
                      {.steps = {"error STL1002"}, .confidence = MatchConfidence::symptom}},
       .locality = {.matches_toolkit = is_below_stl_minimum},
       .check = check_stl_needs_newer_cuda,
       .advise = advise_stl_needs_newer_cuda},
      {.code = "stl-needs-newer-clang",
       .platform = PlatformFilter::on_windows,
       .title = "Microsoft's standard library needs a newer clang",
       .example = "error STL1000: Unexpected compiler version, expected Clang 19.0.0 or newer.",
       .cause = "Each release of Microsoft's library names the oldest clang that it works with.",
       .fix = "Install a newer LLVM, or an older MSVC toolset.",
       .signatures = {{.steps = {"Unexpected compiler version, expected Clang"}, .read = read_version_limit}},
       .check = check_stl_needs_newer_clang,
       .advise = advise_stl_needs_newer_clang},
  };
}

}  // namespace cudahost
