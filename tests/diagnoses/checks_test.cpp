#include <gmock/gmock.h>

#include "diagnoses/catalogue.hpp"
#include "diagnoses/resolved_build.hpp"

namespace cudahost::tests {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// Runs every record's check on a value, so it needs no installed tool.
class DiagnosisChecks : public testing::Test {
 protected:
  void set_toolchain(HostKind kind, SupportStatus status, const Incompatibilities& incompatibilities = {}) {
    resolved_.toolchain = Toolchain{.host = {.kind = kind}, .support_status = status};
    if (is_for_windows(kind)) resolved_.toolchain->msvc = Msvc();
    resolved_.incompatibilities = incompatibilities;
  }

  // The code of each fault, followed by its subject if it has one.
  Strings run_checks() {
    resolved_.context.inventory = &inventory_;
    Strings results;
    for (const auto& diagnosis : get_catalogue()) {
      FaultList faults({});
      if (diagnosis.check != nullptr) diagnosis.check(resolved_, faults);
      for (const Fault& fault : faults.get_faults())
        results.emplace_back(trim_whitespace(fmt::format("{} {}", diagnosis.code, fault.build_info.subject)));
    }
    return results;
  }

  Inventory inventory_{Machine{.environment = {}}};
  ResolvedBuild resolved_;
};

TEST_F(DiagnosisChecks, EachRejectedLinuxHostHasExactlyOneCode) {
  const std::vector<std::pair<HostKind, std::string>> cases{{HostKind::gcc, "gcc-too-new"},
                                                            {HostKind::nvhpc, "gcc-too-new"},
                                                            {HostKind::clang, "clang-too-new"},
                                                            {HostKind::icpx, "intel-refused"},
                                                            {HostKind::icpc, "intel-refused classic"}};
  for (const auto& [kind, expected] : cases) {
    set_toolchain(kind, SupportStatus::bridged,
                  {{Incompatibility::compiler_version, "reason"}, {Incompatibility::library_version, "reason"}});
    EXPECT_THAT(run_checks(), ElementsAre(expected));
  }
}

TEST_F(DiagnosisChecks, AnAcceptedClangWithANewLibstdcxxIsGccTooNew) {
  set_toolchain(HostKind::clang, SupportStatus::bridged, {{Incompatibility::library_version, "reason"}});
  EXPECT_THAT(run_checks(), ElementsAre("gcc-too-new"));
}

TEST_F(DiagnosisChecks, TwoGlibcConflictsReportTheOneThatNeedsTheLaterToolkit) {
  set_toolchain(HostKind::gcc, SupportStatus::bridged,
                {{Incompatibility::sinpi_in_glibc, "reason"}, {Incompatibility::rsqrt_in_glibc, "reason"}});
  EXPECT_THAT(run_checks(), ElementsAre("glibc-conflict rsqrt"));
}

TEST_F(DiagnosisChecks, ABridgedWindowsHostNeedsCudahost) {
  set_toolchain(HostKind::clang_cl, SupportStatus::bridged);
  EXPECT_THAT(run_checks(), ElementsAre("host-not-msvc"));
  resolved_.uses_cudahost = true;
  EXPECT_THAT(run_checks(), IsEmpty());
}

TEST_F(DiagnosisChecks, EachBrokenWindowsToolchainHasExactlyOneCode) {
  resolved_.uses_cudahost = true;
  set_toolchain(HostKind::clang_cl, SupportStatus::broken);
  EXPECT_THAT(run_checks(), ElementsAre("msvc-too-new"));
  resolved_.toolchain->library_requirement = LibraryRequirement{.is_for_toolkit = true};
  EXPECT_THAT(run_checks(), ElementsAre("stl-needs-newer-cuda"));
  resolved_.toolchain->library_requirement->is_for_toolkit = false;
  EXPECT_THAT(run_checks(), ElementsAre("stl-needs-newer-clang"));
  set_toolchain(HostKind::clang_cl, SupportStatus::broken);
  resolved_.toolchain->msvc.reset();
  EXPECT_THAT(run_checks(), ElementsAre("host-missing"));
}

TEST_F(DiagnosisChecks, AnUnboundOverlayMattersOnlyWhereMsbuildRuns) {
  resolved_.context.build_info.windows = true;
  resolved_.unbound_overlays = {"app/cudahost.props"};
  EXPECT_THAT(run_checks(), ElementsAre("choice-not-set-up app"));
  resolved_.context.is_local = false;
  EXPECT_THAT(run_checks(), IsEmpty());
}

TEST_F(DiagnosisChecks, ALibraryFromTheHostsSysrootIsAMismatch) {
  resolved_.context.build_info.windows = false;
  resolved_.build.unusable_library = "/conda/sysroot/lib/libm.so";
  EXPECT_THAT(run_checks(), ElementsAre("sysroot-mismatch"));
}

}  // namespace
}  // namespace cudahost::tests
