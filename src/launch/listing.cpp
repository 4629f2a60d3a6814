#include "launch/listing.hpp"

#include "base/error.hpp"
#include "launch/workspace.hpp"

namespace cudahost {

Listing list_installations(const ToolchainRequest& request) {
  Workspace workspace;
  Inventory& inventory = workspace.inventory();
  Listing listing{inventory.machine().windows, inventory.get_toolkits(), inventory.get_vs_instances(),
                  inventory.find_hosts()};
  listing.unusable_hosts = inventory.get_unusable_hosts();
  if (!request.cuda.empty()) listing.toolkits = {inventory.find_toolkit(request.cuda)};
  if (!request.host.empty()) listing.hosts = {inventory.find_host(request.host)};
  for (const Host& host : listing.hosts) {
    for (const Toolkit& toolkit : listing.toolkits)
      listing.toolchains.push_back(inventory.assess_toolchain(toolkit, host));
  }
  listing.opencl = find_opencl_sdks(inventory);
  try {
    listing.choice = workspace.choose(request);
  } catch (const Error& error) {
    listing.choice = std::unexpected<std::string>(error.what());
  }
  inventory.get_probe_cache().save();
  return listing;
}

}  // namespace cudahost
