#include "diagnoses/fixes.hpp"
#include "diagnoses/records/topics.hpp"
#include "diagnoses/resolved_build.hpp"

namespace cudahost {
namespace {

constexpr std::string_view kClassicIntel = "classic";

void suggest_bridged_host(const DiagnosticContext& context, Finding& finding, HostKind kind) {
  const Version logged_version = kind == HostKind::clang_cl ? context.build_info.clang : Version();
  const auto has_logged_version = [&logged_version](const Host& host) {
    return logged_version.empty() || host.version[0] == logged_version[0];
  };
  if (const auto toolchain = find_best_toolchain(context, kind, SupportStatus::bridged, has_logged_version)) {
    finding.fixes.push_back({format_display_name(toolchain->host) + " is installed, and cudahost bridges it",
                             make_selection_command(context, *toolchain)});
  }
}

void check_host_not_msvc(const ResolvedBuild& resolved, FaultList& faults) {
  const Toolchain* toolchain = resolved.get_rejected_toolchain();
  if (toolchain != nullptr && is_for_windows(toolchain->host.kind) &&
      toolchain->support_status == SupportStatus::bridged)
    faults.add_error(format_rejection(*toolchain, toolchain->reason));
}

void advise_host_not_msvc(const DiagnosticContext& context, Finding& finding) {
  if (finding.evidence.text.contains("unsupported OS")) {
    finding.causes = {"`-ccbin` names clang-cl, Intel's compiler or MinGW. On Windows nvcc takes only cl.exe.",
                      "The compiler is MSVC, in a Visual Studio whose layout is newer than the toolkit."};
  }
  for (const HostKind kind : {HostKind::clang_cl, HostKind::icx_cl, HostKind::icl})
    suggest_bridged_host(context, finding, kind);
  if (finding.fixes.empty()) {
    finding.fixes.push_back(
        {"To use clang-cl, let cudahost bridge it", make_selection_command(context, Strings{"--host", "clang-cl"})});
  }
  suggest_exec(context, finding);
}

void check_intel_refused(const ResolvedBuild& resolved, FaultList& faults) {
  const auto rejection = resolved.find_rejection(Incompatibility::compiler_version);
  if (!rejection) return;
  const HostKind kind = resolved.toolchain->host.kind;
  if (kind == HostKind::icpx) faults.add_error(*rejection);
  if (kind == HostKind::icpc) faults.add_error(*rejection).subject = kClassicIntel;
}

void advise_intel_refused(const DiagnosticContext& context, Finding& finding) {
  const HostKind modern = context.is_windows() ? HostKind::icx_cl : HostKind::icpx;
  const HostKind classic = context.is_windows() ? HostKind::icl : HostKind::icpc;
  const HostKind kind = context.build_info.subject == kClassicIntel ? classic : modern;
  suggest_bridged_host(context, finding, kind);
  if (finding.fixes.empty() && kind == classic) suggest_bridged_host(context, finding, modern);
  if (!finding.fixes.empty()) return;

  Strings options{"--host", std::string(to_string(kind))};
  if (context.toolkit) append(options, {"--cuda", format_cuda_option(context, *context.toolkit)});
  finding.fixes.push_back(
      {"With Intel's compiler on PATH, let cudahost bridge it", make_selection_command(context, options)});
}

}  // namespace

Diagnoses make_unsupported_host_diagnoses() {
  return {
      {.code = "host-not-msvc",
       .platform = PlatformFilter::on_windows,
       .title = "nvcc was given a host that is not MSVC",
       .example = "nvcc fatal   : Host compiler targets unsupported OS.",
       .cause = "On Windows nvcc takes only a cl.exe in a Visual Studio layout that it knows. Visual Studio's own "
                "clang-cl gets past that check, and then system headers fail, as with `isinf` defined twice.",
       .fix = "Take `-ccbin` out, and name the compiler to cudahost with `--host`.",
       .signatures = {{.steps = {"Host compiler targets unsupported OS"}},
                      {.steps = {"function isinf(|function isnan(", ") has already been defined"},
                       .max_gap = 20,
                       .confidence = MatchConfidence::symptom},
                      {.steps = {"lib/clang/", "): error: identifier __builtin_va_list is undefined"},
                       .max_gap = 60,
                       .confidence = MatchConfidence::symptom}},
       .check = check_host_not_msvc,
       .advise = advise_host_not_msvc},
      {.code = "intel-refused",
       .title = "The toolkit refuses Intel's compiler",
       .example = "#error -- unsupported Intel ICX compiler!",
       .cause = "The toolkit's host_config.h stops at icx and icpx, and at a classic Intel compiler outside its list.",
       .fix = "Name Intel's compiler to cudahost with `--host`, which bridges it.",
       .signatures = {{.steps = {"unsupported Intel ICX compiler"}, .read = read_host_config_path},
                      {.steps = {"unsupported ICC configuration|ICC is not supported as a host compiler"},
                       .subject = kClassicIntel}},
       .check = check_intel_refused,
       .advise = advise_intel_refused},
  };
}

}  // namespace cudahost
