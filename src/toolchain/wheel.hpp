#pragma once

#include "platform/files.hpp"
#include "toolchain/toolkit.hpp"

namespace cudahost {

// NVIDIA's Linux wheels keep the runtime in lib, while nvcc 13.0 passes lib64 to the linker. The link would fail,
// or take another toolkit's runtime from the system. Empty for a toolkit that needs no such help.
inline fs::path find_unsearched_library_directory(const Toolkit& toolkit) {
  const bool is_affected = is_file(toolkit.root / "lib" / "libcudadevrt.a") &&
                           !directory_exists(toolkit.root / "lib64") && !directory_exists(toolkit.root / "conda-meta");
  return is_affected ? toolkit.root / "lib" : fs::path();
}

}  // namespace cudahost
