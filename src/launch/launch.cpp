#include "launch/launch.hpp"

#include "base/error.hpp"
#include "launch/applied_choices.hpp"
#include "launch/cxx_compiler.hpp"
#include "launch/exec_environment.hpp"
#include "launch/stale_directory_watch.hpp"
#include "launch/workspace.hpp"
#include "platform/process_name.hpp"
#include "toolchain/pytorch.hpp"
#include "toolchain/toolkit_selection.hpp"

namespace cudahost {
namespace {

std::optional<OpenClSdk> find_launch_opencl(Workspace& workspace, const LaunchRequest& request) {
  if (!request.with_opencl && !find_applied_opencl(workspace.get_applied_entries())) return std::nullopt;
  OpenClSdk sdk = workspace.select_opencl(request.toolchain.cuda);
  if (!sdk.is_usable()) throw_input_error("{}", describe_missing_part(sdk, workspace.inventory().machine()));
  return sdk;
}

Launch open_cuda_launch(Workspace& workspace, const ToolchainRequest& request) {
  const Choice choice = workspace.get_choice(request);
  const HostInvocation invocation = workspace.open_invocation(workspace.choose(request).toolchain);
  // A default host has a shim only if the toolkit rejects the projects' own MSVC.
  // An applied choice leaves each project its own toolkit.
  const MsbuildOverrides overrides{.host = choice.host || invocation.shim,
                                   .toolkit = choice.cuda && !choice.cuda->precedence.is_applied};
  Launch launch{invocation, plan_launch(workspace.inventory(), invocation, ShimStore(workspace.home()), overrides)};
  const Version& version = invocation.toolchain.toolkit.version;
  if (version < get_first_version_with_flag_variables()) {
    launch.warnings.push_back(fmt::format(
        "nvcc {} reads no options from variables, so only CMake and MSBuild get the host: pass -ccbin \"{}\" elsewhere",
        version.text(), invocation.ccbin));
  }
  if (get_chosen_value(choice.cuda) == kPyTorchRelease && !has_math_libraries(invocation.toolchain.toolkit)) {
    launch.warnings.push_back(
        fmt::format("{} lacks the headers of cuBLAS, cuSPARSE or cuSOLVER, which PyTorch includes: `cudahost install "
                    "--cuda torch` adds them",
                    invocation.toolchain.toolkit.root));
  }
  return launch;
}

Launch open_workspace_launch(Workspace& workspace, const LaunchRequest& request) {
  Inventory& inventory = workspace.inventory();
  const std::optional<OpenClSdk> opencl = find_launch_opencl(workspace, request);
  const bool names_toolchain = !request.toolchain.cuda.empty() || !request.toolchain.host.empty();
  Launch launch;
  if (opencl && !names_toolchain && inventory.find_active_toolkits().empty()) {
    add_developer_prompt(launch.settings, inventory);
  } else {
    launch = open_cuda_launch(workspace, request.toolchain);
  }
  if (opencl) add_opencl(launch.settings, inventory.machine(), *opencl, ShimStore(workspace.home()));
  for (const Shim& shim : launch.settings.shims) install(shim);
  inventory.get_probe_cache().save();
  return launch;
}

}  // namespace

Launch open_launch(const LaunchRequest& request) {
  Workspace workspace;
  return open_workspace_launch(workspace, request);
}

PreparedCommand prepare_command(const LaunchRequest& request, const Strings& arguments) {
  if (arguments.empty()) throw_input_error("exec needs a command: put it after --, as in `cudahost exec -- make`");
  Workspace workspace;
  const Launch launch = open_workspace_launch(workspace, request);
  PreparedCommand prepared = prepare_exec_command(launch, request.toolchain, workspace.home(), arguments);
  // nvcc links with the host.
  if (launch.invocation && prepared.command.program.stem() != "nvcc")
    append(prepared.warnings, check_cxx_compiler(workspace.inventory(), launch.invocation->toolchain));
  return prepared;
}

int run_prepared_command(const PreparedCommand& prepared) {
  if (!prepared.watched_compilers) return exec_process_as(prepared.command, prepared.process_name);
  StaleDirectoryWatch watch(*prepared.watched_compilers, prepared.command);
  const int status = run_in_foreground(
      prepared.command, prepared.process_name, [&] { watch.poll(); }, StaleDirectoryWatch::kPollPeriod);
  if (status == 0) watch.require_unused();
  return status;
}

}  // namespace cudahost
