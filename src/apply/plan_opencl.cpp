#include "apply/planner.hpp"
#include "apply/scopes.hpp"
#include "base/error.hpp"
#include "opencl/chain.hpp"

namespace cudahost {
namespace {

OpenClSdk find_source_sdk(Planner& planner) {
  const Request& request = planner.request;
  Inventory& inventory = planner.inventory;
  fs::path preferred_directory = get_opencl_directory(planner.plan.entry);
  if (request.opencl)
    preferred_directory = request.rule.cuda.empty() ? "" : inventory.find_toolkit(request.rule.cuda).root;
  OpenClSdk sdk = select_opencl_sdk(inventory, preferred_directory);
  // An earlier copy remains usable after its toolkit is removed.
  if (!sdk.is_usable()) sdk = select_opencl_sdk(inventory, request.copy_to);
  if (!sdk.is_usable()) throw_input_error("{}", describe_missing_part(sdk, inventory.machine()));
  return sdk;
}

}  // namespace

void plan_opencl(Planner& planner) {
  const Request& request = planner.request;
  Plan& plan = planner.plan;
  if (!request.opencl && plan.entry.opencl.empty()) return;
  const Machine& machine = planner.inventory.machine();

  OpenClSdk sdk = find_source_sdk(planner);
  for (const fs::path& path : {sdk.include, sdk.library, sdk.x86_library, request.copy_to}) {
    require_trusted(request.scope_key.scope, path);
  }
  if (request.copy_to.empty()) {
    planner.track_file("OpenCL's header", sdk.include / "CL" / "cl.h");
    for (const fs::path& library : {sdk.library, sdk.x86_library}) planner.track_file("OpenCL's library", library);
  } else {
    for (const auto& [name, bytes] : read_sdk_files(sdk, machine)) plan.change_set.write(request.copy_to / name, bytes);
    sdk = get_copied_sdk(request.copy_to, sdk, machine);
  }
  planner.opencl = sdk;
  if (!request.opencl) return;

  plan.entry.opencl = request.copy_to.string();
  if (request.copy_to.empty()) {
    plan.entry.opencl =
        request.rule.cuda.empty() ? kAnyOpenCl : planner.inventory.find_toolkit(request.rule.cuda).root.string();
  }
  plan.notes.push_back(fmt::format("OpenCL's headers are in {}, and its library is {}", sdk.include, sdk.library));
  if (machine.windows) {
    plan.notes.push_back(sdk.x86_library.empty() ? "no 32-bit OpenCL.lib is installed, so Win32 projects get none"
                                                 : fmt::format("Win32 projects get {}", sdk.x86_library));
  }
  if (!has_opencl_loader())
    plan.notes.push_back("programs will build but not start, as " + format_missing_loader_advice(machine));
}

}  // namespace cudahost
