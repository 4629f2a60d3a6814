#include "toolchain/broken_toolchain.hpp"

#include "toolchain/default_host.hpp"

namespace cudahost {
namespace {

std::optional<Toolchain> find_nearest_working_toolchain(Inventory& inventory, const Toolchain& broken) {
  std::vector<Toolchain> toolchains;
  for (const Host& host : find_hosts_newest_first(inventory, broken.host.kind))
    toolchains.push_back(inventory.assess_toolchain(broken.toolkit, host));
  for (const Toolkit& toolkit : inventory.get_toolkits())
    toolchains.push_back(inventory.assess_toolchain(toolkit, broken.host));
  for (const Host& host : find_hosts_newest_first(inventory, get_native_host_kind(inventory.machine()))) {
    toolchains.push_back(inventory.assess_toolchain(broken.toolkit, host));
  }
  for (const Toolchain& toolchain : toolchains) {
    const bool is_same =
        toolchain.toolkit.root == broken.toolkit.root && toolchain.host.compiler == broken.host.compiler;
    if (!is_same && toolchain.support_status != SupportStatus::broken) return toolchain;
  }
  return std::nullopt;
}

}  // namespace

void throw_broken_toolchain(Inventory& inventory, const Toolchain& toolchain) {
  const auto nearest = find_nearest_working_toolchain(inventory, toolchain);
  std::string advice = "install a toolkit and a compiler that accept each other";
  if (nearest) {
    advice = fmt::format("the nearest pair that works is --cuda {} --host {}", nearest->toolkit.version.text(),
                         nearest->host.name());
  }
  throw BrokenToolchainError(toolchain, toolchain.reason + ": " + advice);
}

}  // namespace cudahost
