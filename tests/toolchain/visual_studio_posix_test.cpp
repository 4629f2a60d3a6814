#include "shim/host_invocation.hpp"
#include "support/fake_machine.hpp"
#include "toolchain/host_probe.hpp"

namespace cudahost::tests {
namespace {

class VisualStudioLayout : public ::testing::Test {
 protected:
  VisualStudioLayout() : machine_(true) {
    machine_.add_msvc("14.44.35207");
    root_ = machine_.inventory().get_vs_instances().at(0).root;
  }

  FakeMachine machine_;
  fs::path root_;
};

TEST_F(VisualStudioLayout, The64BitMsbuildIsPreferred) {
  const fs::path x86 = machine_.write(root_ / "MSBuild/Current/Bin/MSBuild.exe");
  EXPECT_EQ(machine_.inventory().get_vs_instances().at(0).msbuild, x86);
  const fs::path x64 = machine_.write(root_ / "MSBuild/Current/Bin/amd64/MSBuild.exe");
  EXPECT_EQ(machine_.inventory().get_vs_instances().at(0).msbuild, x64);
}

TEST_F(VisualStudioLayout, The32BitRegistryViewNamesTheSdk) {
  machine_.write("32/Include/10.0.1.0/ucrt/stdio.h");
  machine_.write("64/Include/10.0.1.0/ucrt/stdio.h");
  Machine machine = machine_.inventory().machine();
  machine.registry = [&](const std::string& key) {
    return RegistryValues{{"KitsRoot10", machine_.path(key.starts_with("WOW6432Node") ? "32" : "64").string()}};
  };
  EXPECT_EQ(find_sdk_directories(machine, *machine_.inventory().find_project_msvc(), Target::x64).includes,
            Paths{machine_.path("32/Include/10.0.1.0/ucrt")});
}

TEST_F(VisualStudioLayout, ATargetWithoutACompilerHasNoDirectories) {
  const BuildDirectories directories = get_msvc_directories(*machine_.inventory().find_project_msvc(), Target::x86);
  EXPECT_EQ(directories.programs, Paths());
  EXPECT_EQ(directories.includes, Paths());
}

TEST_F(VisualStudioLayout, ItsOwnNinjaIsUsedUnlessPathHasOne) {
  const fs::path bundled =
      machine_.write_script(root_ / "Common7/IDE/CommonExtensions/Microsoft/CMake/Ninja/ninja", "");
  EXPECT_EQ(make_build_environment(machine_.inventory()).find_program("ninja"), bundled);
  const fs::path user_ninja = machine_.write_script("tools/ninja", "");
  machine_.set("PATH", user_ninja.parent_path().string());
  EXPECT_EQ(make_build_environment(machine_.inventory()).find_program("ninja"), user_ninja);
}

TEST_F(VisualStudioLayout, AnUntrustedCompilerIsNeverRun) {
  const fs::path compiler = machine_.write_script("llvm/clang-cl.exe", "echo >" + machine_.path("ran").string());
  Machine machine = machine_.inventory().machine();
  ProbeCache cache;
  machine.is_trusted = [](const fs::path& /*program*/) { return false; };
  EXPECT_THAT(probe_host(machine, compiler, cache).error(), HasSubstr("was not run"));
  EXPECT_FALSE(fs::exists(machine_.path("ran")));
  EXPECT_FALSE(probe_host(machine_.inventory().machine(), compiler, cache));
  EXPECT_TRUE(fs::exists(machine_.path("ran")));
}

}  // namespace
}  // namespace cudahost::tests
