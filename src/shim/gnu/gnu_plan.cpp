#include "shim/gnu/front_end.hpp"
#include "shim/gnu/gnu_settings.hpp"
#include "shim/gnu/gnu_shim.hpp"
#include "shim/gnu/needed_repairs.hpp"
#include "shim/gnu/nvcc_launcher.hpp"
#include "shim/gnu/overlay.hpp"

namespace cudahost {
namespace {

void add_overlay(Shim& shim, GnuSettings& settings, const GnuRepairs& repairs) {
  const std::string shim_directory(ShimStore::kDirectoryPlaceholder);
  const auto headers = make_overlay_headers(repairs);
  for (const auto& [name, text] : headers) {
    // nvcc names the toolkit's directory with -I, which comes before every system directory.
    const bool is_toolkit_header = name.starts_with("cuda/") || name.starts_with("crt/");
    shim.files[fs::path(is_toolkit_header ? "toolkit" : "system") / name] = text;
    if (is_toolkit_header) settings.first_flags = {"-I" + shim_directory + "/toolkit"};
  }
  if (!headers.empty()) append(settings.last_flags, {"-isystem", shim_directory + "/system"});
  if (headers.contains(kOverlayPrelude)) append(settings.last_flags, {"-include", kOverlayPrelude});
}

}  // namespace

HostInvocation plan_gnu_invocation(Inventory& inventory, const Toolchain& toolchain, const ShimStore& store) {
  return make_repaired_invocation(toolchain, find_needed_repairs(inventory, toolchain), store);
}

HostInvocation make_repaired_invocation(Toolchain toolchain, const GnuRepairs& repairs, const ShimStore& store) {
  if (repairs.empty() && toolchain.host.driver_flags.empty()) {
    toolchain.support_status = SupportStatus::supported;
    toolchain.reason.clear();
    return {toolchain, {}, toolchain.host.compiler};
  }
  HostInvocation invocation{toolchain};
  GnuSettings settings{toolchain.host.compiler, toolchain.host.driver_flags};
  settings.front_end_options = FrontEnd::get_dialect_options(toolchain);
  const fs::path program = to_string(toolchain.host.kind);
  Shim shim{{program}};
  fs::path launcher;
  std::string label = toolchain.host.name();
  for (const GnuRepair& repair : repairs) {
    invocation.repairs.push_back({repair.name, repair.reason});
    label += '+' + repair.name;
    append(settings.last_flags, repair.preprocess_flags);
    if (!repair.compile_flags.empty()) settings.compile_flags.push_back({repair.compile_flags, repair.unless_given});
    if (!repair.standard.empty()) settings.standard = repair.standard;
    if (repair.launcher_year != 0) launcher = add_nvcc_launcher(shim, toolchain.toolkit, repair.launcher_year);
  }

  add_overlay(shim, settings, repairs);
  shim.files[kShimSettingsFile] = settings.serialize();

  invocation.shim = store.assign_directory(label, shim);
  invocation.ccbin = invocation.shim->directory / program;
  if (!launcher.empty()) invocation.launcher = invocation.shim->directory / launcher;
  return invocation;
}

}  // namespace cudahost
