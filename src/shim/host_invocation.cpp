#include "shim/host_invocation.hpp"

#include "platform/files.hpp"
#include "shim/gnu/gnu_shim.hpp"
#include "shim/msvc/dialect.hpp"
#include "shim/msvc/msvc_shim.hpp"
#include "toolchain/broken_toolchain.hpp"

namespace cudahost {

Strings get_nvcc_options(const Host& host) {
  if (!is_clang_cl_based(host.kind)) return {};
  return {"-Xcudafe", join_strings(get_front_end_dialect_options(), ",")};
}

HostInvocation plan_invocation(Inventory& inventory, const Toolchain& toolchain, const ShimStore& store) {
  HostInvocation invocation = is_for_windows(toolchain.host.kind) ? plan_msvc_invocation(inventory, toolchain, store)
                                                                  : plan_gnu_invocation(inventory, toolchain, store);
  if (invocation.toolchain.support_status == SupportStatus::broken)
    throw_broken_toolchain(inventory, invocation.toolchain);
  invocation.nvcc_options = get_nvcc_options(toolchain.host);
  return invocation;
}

Environment make_build_environment(Inventory& inventory) {
  Environment environment = inventory.machine().environment;
  if (const auto msvc = inventory.find_project_msvc(); msvc && !find_active_msvc(environment)) {
    enter_msvc(environment, get_msvc_directories(*msvc, Target::x64),
               find_sdk_directories(inventory.machine(), *msvc, Target::x64));
    for (const VisualStudio& vs_instance : inventory.get_vs_instances()) {
      if (!vs_instance.msbuild || !is_same_path(vs_instance.root, msvc->vs_instance)) continue;
      environment.prepend_directories("PATH", {vs_instance.msbuild->parent_path()});
    }
  }
  // As a developer prompt does, and last, so that the user's own copies win.
  for (const VisualStudio& vs_instance : inventory.get_vs_instances()) {
    for (const auto& [name, bin] : {std::pair("cmake", "CMake/bin"), std::pair("ninja", "Ninja")}) {
      const fs::path directory =
          normalize_path(vs_instance.root / "Common7/IDE/CommonExtensions/Microsoft/CMake" / bin);
      if (environment.find_program(name) || !directory_exists(directory)) continue;
      environment.set("PATH", environment.get("PATH") + kListSeparator + directory.string());
    }
  }
  return environment;
}

}  // namespace cudahost
