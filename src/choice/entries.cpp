#include "choice/entries.hpp"

#include "base/option_values.hpp"

namespace cudahost {

ChoiceValue make_choice_value(const std::string& cuda, const std::string& host) {
  ChoiceValue value;
  if (!cuda.empty()) value.cuda = cuda;
  if (!host.empty()) value.host = host;
  return value;
}

ChoiceEntries make_option_entries(const ToolchainRequest& request) {
  return {{"--cuda", {Tier::option}, make_choice_value(request.cuda, "")},
          {"--host", {Tier::option}, make_choice_value("", request.host)}};
}

ChoiceEntries make_ccbin_entries(const std::string& source, Tier tier, const Strings& nvcc_flags) {
  ChoiceEntries entries;
  for (const std::string& host : find_option_values(nvcc_flags, {"-ccbin", "--compiler-bindir"}))
    entries.push_back({source, {tier}, {.host = host}});
  return entries;
}

Precedence make_directory_precedence(const fs::path& directory) {
  return {Tier::project_directory, static_cast<size_t>(std::distance(directory.begin(), directory.end()))};
}

}  // namespace cudahost
