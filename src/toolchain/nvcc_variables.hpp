#pragma once

#include <string>

#include "base/text.hpp"
#include "platform/environment.hpp"

namespace cudahost {

// Only NVCC_APPEND_FLAGS overrides a project's own -ccbin. This variable repeats the flags that cudahost added there.
inline constexpr const char* kInjectedFlagsVariable = "CUDAHOST_NVCC_FLAGS";

// The flags in NVCC_APPEND_FLAGS that cudahost did not add, unquoted.
Strings get_user_nvcc_flags(const Environment& environment);

// The same flags as a value for NVCC_APPEND_FLAGS, with the user's own quoting.
std::string format_user_nvcc_flags(const Environment& environment);

}  // namespace cudahost
