#include "toolchain/nvcc_variables.hpp"

#include <algorithm>

#include "base/quoting.hpp"

namespace cudahost {
namespace {

// As nvcc splits its variables: quotes do not protect a space.
Strings split_at_whitespace(std::string_view text) {
  const auto flags = split(text, " \t\r\n");
  return {flags.begin(), flags.end()};
}

Strings remove_injected_flags(const Environment& environment, Strings (*split_flags)(std::string_view)) {
  Strings flags = split_flags(environment.get("NVCC_APPEND_FLAGS"));
  const Strings injected_flags = split_flags(environment.get(kInjectedFlagsVariable));
  while (true) {
    const auto match = std::ranges::search(flags, injected_flags);
    if (match.empty()) return flags;
    flags.erase(match.begin(), match.end());
  }
}

}  // namespace

Strings get_user_nvcc_flags(const Environment& environment) {
  return remove_injected_flags(environment, split_windows_arguments);
}

std::string format_user_nvcc_flags(const Environment& environment) {
  return join_strings(remove_injected_flags(environment, split_at_whitespace), " ");
}

}  // namespace cudahost
