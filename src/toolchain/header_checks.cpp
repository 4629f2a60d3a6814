#include "toolchain/header_checks.hpp"

#include <algorithm>

#include "platform/files.hpp"

namespace cudahost {
namespace {

// NVIDIA's message, without its advice to force the build.
std::optional<std::string_view> extract_error_directive(std::string_view line) {
  constexpr std::string_view kDirective = "error";
  if (!line.starts_with('#')) return std::nullopt;
  std::string_view message = trim_whitespace(line.substr(1));
  if (!message.starts_with(kDirective)) return std::nullopt;
  message = message.substr(0, message.find("The nvcc flag")).substr(kDirective.size());
  message.remove_prefix(std::min(message.find_first_not_of(" -!"), message.size()));
  return trim_whitespace(message);
}

std::optional<std::string_view> extract_library_error(std::string_view line) {
  const size_t start = line.find("Unexpected compiler version");
  if (start == std::string_view::npos) return std::nullopt;
  return line.substr(start, line.find('"', start) - start);
}

HeaderCheck find_first_error(const std::string& header_name, const std::vector<ActiveLine>& lines,
                             std::optional<std::string_view> (*extract_message)(std::string_view)) {
  HeaderCheck check;
  for (const auto& [text, condition] : lines) {
    const auto message = extract_message(text);
    if (!message) continue;
    if (condition.empty()) return {fmt::format("{} says \"{}\"", header_name, *message)};
    check.unevaluated_check = fmt::format("{} says \"{}\" depending on `{}`, which cudahost cannot evaluate",
                                          header_name, *message, condition);
  }
  return check;
}

}  // namespace

Macros add_nvcc_macros(Macros macros, const Toolkit& toolkit) {
  macros.insert({{"__CUDACC__", 1},
                 {"__CUDACC_VER_MAJOR__", toolkit.version[0]},
                 {"__CUDACC_VER_MINOR__", toolkit.version[1]},
                 {"__cplusplus", 201703}});
  return macros;
}

HeaderCheck check_host_config(const Toolkit& toolkit, const Macros& macros) {
  const auto lines = find_active_lines(read_file(toolkit.host_config), add_nvcc_macros(macros, toolkit));
  return find_first_error("host_config.h", lines, extract_error_directive);
}

HeaderCheck check_msvc_library(const Msvc& msvc, const Macros& macros) {
  const std::string header = read_file_if_present(msvc.tools / "include" / "yvals_core.h").value_or("");
  HeaderCheck check = find_first_error(fmt::format("MSVC {}'s standard library", msvc.version.text()),
                                       find_active_lines(header, macros), extract_library_error);
  // The message ends like "expected CUDA 12.4 or newer."
  const std::string_view requirement = extract_between(check.error, ", expected ", "\"");
  if (!requirement.empty())
    check.library_requirement = {requirement.starts_with("CUDA"), Version::find_in(requirement)};
  return check;
}

}  // namespace cudahost
