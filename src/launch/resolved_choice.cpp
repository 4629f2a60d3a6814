#include "launch/resolved_choice.hpp"

#include "toolchain/broken_toolchain.hpp"
#include "toolchain/default_host.hpp"

namespace cudahost {

ResolvedChoice resolve_choice(Inventory& inventory, const Choice& choice) {
  const Toolkit toolkit = inventory.find_toolkit(get_chosen_value(choice.cuda));
  const std::string toolkit_reason =
      choice.cuda ? choice.cuda->get_reason() : "the first found, through " + toolkit.discovery_source;
  if (!choice.host) {
    const DefaultHost default_host = find_default_host(inventory, toolkit);
    return {default_host.toolchain, toolkit_reason, default_host.reason};
  }
  const Toolchain toolchain = inventory.assess_toolchain(toolkit, inventory.find_host(choice.host->value));
  if (toolchain.support_status == SupportStatus::broken) throw_broken_toolchain(inventory, toolchain);
  return {toolchain, toolkit_reason, choice.host->get_reason()};
}

}  // namespace cudahost
