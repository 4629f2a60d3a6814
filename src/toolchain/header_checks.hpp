#pragma once

#include <optional>
#include <string>

#include "toolchain/msvc.hpp"
#include "toolchain/preprocessor.hpp"
#include "toolchain/toolkit.hpp"

// The version checks in NVIDIA's and Microsoft's headers.
namespace cudahost {

// A minimum version that Microsoft's standard library demands.
struct LibraryRequirement {
  bool is_for_toolkit = false;  // else for the compiler
  Version min_version;
};

struct HeaderCheck {
  std::string error;              // empty if no check rejects the compiler
  std::string unevaluated_check;  // describes a check that may reject it, under a condition that cannot be evaluated
  std::optional<LibraryRequirement> library_requirement;  // the one that `error` reports
};

// A compiler's `macros` together with those that nvcc adds.
Macros add_nvcc_macros(Macros macros, const Toolkit& toolkit);

// The result of the toolkit's host_config.h for a host compiler that predefines `macros`.
HeaderCheck check_host_config(const Toolkit& toolkit, const Macros& macros);

// The result of yvals_core.h, in the standard library of `msvc`, for a compiler that predefines `macros`.
HeaderCheck check_msvc_library(const Msvc& msvc, const Macros& macros);

}  // namespace cudahost
