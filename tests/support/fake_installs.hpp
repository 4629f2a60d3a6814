#pragma once

#include <string>

#include "support/test_directory.hpp"

// Directories that discovery identifies as a toolkit or a compiler. Nothing can be built with them.
namespace cudahost::tests {

// Emulates nvcc's --dryrun output, with the last -ccbin of NVCC_PREPEND_FLAGS or else g++.
inline constexpr const char* kFakeNvcc = R"sh(
[ "$1" = --dryrun ] || { echo 'error: this nvcc builds nothing'; exit 1; }
host=${NVCC_PREPEND_FLAGS##*-ccbin }
command -v "${host:=g++}" >/dev/null || { echo 'nvcc fatal   : Failed to preprocess host compiler properties.'; exit 1; }
printf '#$ %s\n' "_HERE_=${0%/*}" "PATH=$PATH" "$host -E -D__CUDACC__ /dev/null"
)sh";

// `version` is CUDART_VERSION, such as 12040.
inline fs::path install_fake_toolkit(TestDirectory& scratch, const fs::path& root, int version,
                                     const std::string& checks = "", const fs::path& include = "include",
                                     const std::string& nvcc = "nvcc") {
  scratch.write_script(root / "bin" / nvcc, kFakeNvcc);
  scratch.write(root / include / "cuda_runtime_api.h", fmt::format("#define CUDART_VERSION  {}\n", version));
  scratch.write(root / include / "crt/host_config.h", checks);
  return scratch.path(root);
}

inline fs::path install_fake_gcc(TestDirectory& scratch, const fs::path& program, int major) {
  return scratch.write_script(program,
                              fmt::format("echo '#define __GNUC__ {}'; echo '#define __GNUC_MINOR__ 1'", major));
}

}  // namespace cudahost::tests
