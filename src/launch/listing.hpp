#pragma once

#include <expected>
#include <map>
#include <string>
#include <vector>

#include "choice/entries.hpp"
#include "launch/resolved_choice.hpp"
#include "opencl/sdk.hpp"

namespace cudahost {

// What `list` shows.
struct Listing {
  bool windows = false;
  std::vector<Toolkit> toolkits;
  std::vector<VisualStudio> vs_instances;
  std::vector<Host> hosts;
  std::map<fs::path, std::string> unusable_hosts;  // each with the cause
  std::vector<Toolchain> toolchains;               // for each host, every toolkit
  std::vector<OpenClSdk> opencl;
  std::expected<ResolvedChoice, std::string> choice;  // what a launch would use, or why it would fail
};

// A half that `request` names limits the listing to that toolkit or host.
Listing list_installations(const ToolchainRequest& request);

}  // namespace cudahost
