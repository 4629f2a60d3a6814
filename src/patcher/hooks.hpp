#pragma once

#include <vector>

#include "toolchain/toolkit.hpp"
#include "toolchain/visual_studio.hpp"

// The locations from which MSBuild imports overlays and CUDA build customizations.
namespace cudahost {

// Overlay files that MSBuild imports after NVIDIA's props and before its targets.
Paths get_user_hook_paths(const Machine& machine, const std::vector<VisualStudio>& vs_instances);
Paths get_machine_hook_paths(const std::vector<VisualStudio>& vs_instances);

// The directories where Visual Studio searches for NVIDIA's MSBuild files, and the one where a toolkit ships them.
Paths get_build_customization_directories(const VisualStudio& vs_instance);
fs::path get_msbuild_extensions_directory(const Toolkit& toolkit);

// Every "CUDA X.Y.props" in the BuildCustomizations directories of `vs_instances`.
Paths find_installed_props(const std::vector<VisualStudio>& vs_instances);

}  // namespace cudahost
