#include <set>

#include "shim/msvc/msvc_shim.hpp"
#include "shim/msvc/repairs.hpp"
#include "shim/msvc/settings.hpp"
#include "support/test_directory.hpp"

namespace cudahost::tests {
namespace {

class MsvcShimPlan : public ::testing::Test {
 protected:
  [[nodiscard]] Shim plan(const Host& host) const {
    const Machine machine{.windows = true, .registry = [](const std::string&) { return RegistryValues(); }};
    return plan_msvc_shim(machine, host, {{14, 44}, scratch_.path("msvc")}, false, ShimStore(scratch_.path("home")));
  }

  static MsvcShimSettings settings_of(const Shim& shim, Target target) {
    return MsvcShimSettings::parse(
        shim.files.at(get_shim_program(target, ShimLayout::current).parent_path() / kShimSettingsFile));
  }

  TestDirectory scratch_;
};

TEST_F(MsvcShimPlan, GivesClassicIntelItsOwnDirectoriesAndNoRepairs) {
  const fs::path for_win32 = scratch_.write("intel/bin/intel64_ia32/icl.exe");
  scratch_.write("intel/compiler/include/mathimf.h");
  const Host host{HostKind::icl, {19, 0}, scratch_.write("intel/bin/intel64/icl.exe")};
  const Shim shim = plan(host);
  EXPECT_EQ(settings_of(shim, Target::x64).compiler, host.compiler);
  EXPECT_EQ(settings_of(shim, Target::x86).compiler, for_win32);
  EXPECT_EQ(settings_of(shim, Target::x64).host_includes, Paths{scratch_.path("intel/compiler/include")});
  EXPECT_EQ(settings_of(shim, Target::x64).repairs, Strings());
  EXPECT_TRUE(get_repair_descriptions(host).empty());
}

TEST_F(MsvcShimPlan, NamesItsDirectoryAfterTheRepairsOfThatVersion) {
  const auto directory_for = [&](int major) {
    return plan({HostKind::clang_cl, {major, 1}, scratch_.path("bin/clang-cl.exe"), {{"__clang_major__", major}}})
        .directory.filename()
        .string();
  };
  EXPECT_THAT(directory_for(19), ::testing::AllOf(::testing::StartsWith("clang-cl-19.1+lm."), HasSubstr(".mt.")));
  EXPECT_THAT(directory_for(22), Not(HasSubstr(".mt.")));

  std::set<std::string> tags;
  for (const ClRepair& repair : get_cl_repairs()) EXPECT_TRUE(tags.insert(repair.tag()).second) << repair.name;
}

}  // namespace
}  // namespace cudahost::tests
