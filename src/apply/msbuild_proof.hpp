#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apply/proof.hpp"
#include "platform/process.hpp"

// Test builds through Microsoft's and NVIDIA's MSBuild targets. Each writes only to a temporary directory.
namespace cudahost {

inline constexpr const char* kUnknownProducer = "the object does not show which compiler produced it";

struct MsbuildInstallation {
  VisualStudio vs_instance;
  Toolchain toolchain;
  fs::path cuda_files;  // NVIDIA's props and targets, without the extension
  Environment environment;

  [[nodiscard]] ProcessResult run(const fs::path& project, Strings arguments) const;
  // The arguments of a control: the same build with plain MSVC.
  [[nodiscard]] Strings get_control_arguments() const;
};

// Empty unless the toolchain's Visual Studio has Microsoft's C++ targets and NVIDIA's for its toolkit.
std::optional<MsbuildInstallation> find_msbuild_installation(Inventory& inventory, const Toolchain& toolchain);

// write_file for parallel builds: another thread's child would inherit the open file, and lock it on Windows.
void write_build_input(const fs::path& path, std::string_view bytes);

// Why `build` did not produce `object` with `host`. Empty when it did.
std::string find_build_failure(const ProcessResult& build, const fs::path& object, const Host& host);

// Builds msbuild/proof in Debug and in Release, with each installed toolset to which `rule` gives this toolchain.
std::vector<TestBuildResult> prove_toolsets(Inventory& inventory, const MsbuildInstallation& msbuild,
                                            const std::vector<OverlayRule>& overlay_rules, const Rule& rule,
                                            const Toolchain& toolchain);

// Compiles one .cu file of each project below `directory` that `overlay_rules` affect.
std::vector<TestBuildResult> prove_projects(const MsbuildInstallation& msbuild,
                                            const std::vector<OverlayRule>& overlay_rules, const fs::path& directory);

}  // namespace cudahost
