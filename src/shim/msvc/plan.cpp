#include "base/error.hpp"
#include "base/quoting.hpp"
#include "platform/files.hpp"
#include "shim/msvc/dialect.hpp"
#include "shim/msvc/msvc_shim.hpp"
#include "shim/msvc/repairs.hpp"
#include "shim/msvc/settings.hpp"

namespace cudahost {
namespace {

// nvcc requires the first program on PATH with the name of its -ccbin to be that same file.
// Without --use-local-env or --dryrun it first runs one of these scripts.
// It reads CUDAFE_FLAGS from the result, so that -ccbin alone gives the front end its dialect.
std::string format_environment_script(const Host& host, Target target, std::initializer_list<ShimLayout> layouts) {
  std::string script;
  for (const ShimLayout layout : layouts) {
    const fs::path bin = ShimStore::kDirectoryPlaceholder / get_shim_program(target, layout).parent_path();
    script += format_batch_assignment("PATH", bin.string(), ";%PATH%");
  }
  if (get_nvcc_options(host).empty()) return script;
  return script +
         format_batch_assignment("CUDAFE_FLAGS", join_strings(get_front_end_dialect_options(), " "), " %CUDAFE_FLAGS%");
}

// Toolkits before 13.0 were never run with another file name than cl.exe.
ShimLayout select_layout(const Version& toolkit) {
  if (toolkit < Version{9, 2}) return ShimLayout::legacy;
  return toolkit < Version{13} ? ShimLayout::current : ShimLayout::unique_name;
}

// What matches `patterns` in the host's installation, the directory above its bin.
Paths glob_host_directories(const Host& host, const Strings& patterns) {
  if (host.msvc) return {};
  fs::path root = host.compiler.parent_path().parent_path();
  if (host.kind == HostKind::icl) root = root.parent_path();
  Paths directories;
  for (const std::string& pattern : patterns) {
    for (const fs::path& directory : sort_newest_first(glob_paths(root, pattern)))
      directories.push_back(normalize_path(directory));
  }
  return directories;
}

Paths find_host_includes(const Host& host, Target target) {
  if (host.kind == HostKind::icl) {
    return glob_host_directories(
        host, {"compiler/include", target == Target::x64 ? "compiler/include/intel64" : "compiler/include/ia32"});
  }
  return glob_host_directories(host, host.kind == HostKind::icx_cl
                                         ? Strings{"opt/compiler/include", "compiler/include", "lib/clang/*/include"}
                                         : Strings{"lib/clang/*/include"});
}

// Intel's objects ask for its own libraries, and clang's for libomp.lib.
Paths find_host_libraries(const Host& host, Target target) {
  if (target == Target::x64) return glob_host_directories(host, {"compiler/lib/intel64*", "lib", "opt/compiler/lib"});
  return glob_host_directories(host, {"compiler/lib/ia32*", "lib32"});
}

std::vector<RepairDescription> describe_repairs(const Host& host, const Version& toolkit) {
  std::vector<RepairDescription> notes;
  for (const ClRepair& repair : get_cl_repairs()) {
    if (repair.applies_to(host) && (repair.toolkit_before.empty() || toolkit < repair.toolkit_before)) {
      notes.push_back({std::string(repair.name), std::string(repair.reason)});
    }
  }
  return notes;
}

}  // namespace

fs::path find_target_compiler(const Host& host, Target target) {
  if (host.msvc) return host.msvc->find_compiler(target).value_or("");
  if (host.kind != HostKind::icl || target == Target::x64) return host.compiler;
  for (const char* directory : {"intel64_ia32", "ia32"}) {
    fs::path compiler = host.compiler.parent_path().parent_path() / directory / host.compiler.filename();
    if (is_file(compiler)) return compiler;
  }
  return {};
}

Paths find_host_runtime_directories(const Host& host, Target target) {
  return host.kind == HostKind::icl || host.kind == HostKind::icx_cl ? find_host_libraries(host, target) : Paths();
}

fs::path get_shim_program(Target target, ShimLayout layout) {
  const bool x64 = target == Target::x64;
  if (layout == ShimLayout::legacy) return (x64 ? fs::path("VC") / "bin" / "amd64" : fs::path("VC") / "bin") / "cl.exe";
  const bool has_unique_name = layout == ShimLayout::unique_name;
  return fs::path("VC") / "Tools" / "MSVC" / (has_unique_name ? "14.1" : "14.0") / "bin" / "Hostx64" /
         (x64 ? "x64" : "x86") / (has_unique_name ? "cudahost-cl.exe" : "cl.exe");
}

std::vector<RepairDescription> get_repair_descriptions(const Host& host) { return describe_repairs(host, {}); }

Shim plan_msvc_shim(const Machine& machine, const Host& host, const Msvc& msvc, bool pinned, const ShimStore& store) {
  using enum ShimLayout;
  Shim shim;
  Strings repairs;
  std::string label = host.name();
  const fs::path front_headers = "headers";
  for (const ClRepair& repair : get_cl_repairs()) {
    if (!repair.applies_to(host)) continue;
    label += (repairs.empty() ? "+" : ".") + repair.tag();
    repairs.emplace_back(repair.name);
    for (const auto& [name, text] : repair.headers) {
      shim.files[front_headers / name] = "#pragma clang system_header\n" + text;
      if (repair.is_for_cpp_too)
        shim.files[front_headers / kCppHeaderDirectory / name] = shim.files[front_headers / name];
    }
  }
  for (const Target target : {Target::x64, Target::x86}) {
    MsvcShimSettings settings{host.kind,
                              host.version,
                              find_target_compiler(host, target),
                              target,
                              pinned || host.msvc,
                              msvc.find_compiler(target).value_or(""),
                              get_msvc_directories(msvc, target),
                              find_sdk_directories(machine, msvc, target),
                              find_host_includes(host, target),
                              find_host_libraries(host, target),
                              repairs};
    for (const ShimLayout layout : {current, legacy, unique_name}) {
      const fs::path bin = shim.programs.emplace_back(get_shim_program(target, layout)).parent_path();
      settings.front_headers = front_headers.lexically_relative(bin);
      shim.files[bin / kShimSettingsFile] = settings.text();
    }
  }
  const fs::path scripts = fs::path("VC") / "Auxiliary" / "Build";
  shim.files[scripts / "vcvarsall.bat"] = shim.files[scripts / "vcvars64.bat"] =
      format_environment_script(host, Target::x64, {current, unique_name});
  shim.files[scripts / "vcvarsamd64_x86.bat"] = format_environment_script(host, Target::x86, {current, unique_name});
  for (const auto& [target, name] : {std::pair(Target::x64, "vcvars64.bat"), std::pair(Target::x86, "vcvars32.bat")}) {
    shim.files[get_shim_program(target, legacy).parent_path() / name] =
        format_environment_script(host, target, {legacy});
  }
  return store.assign_directory(label, shim);
}

HostInvocation plan_msvc_invocation(Inventory& inventory, const Toolchain& toolchain, const ShimStore& store) {
  if (!toolchain.msvc) return {toolchain};
  const auto project = inventory.find_project_msvc();
  const bool pinned = !project || !is_same_path(project->tools, toolchain.msvc->tools);
  if (toolchain.host.msvc && !pinned && toolchain.msvc->is_default) return {toolchain, {}, toolchain.host.compiler};
  const Shim shim = plan_msvc_shim(inventory.machine(), toolchain.host, *toolchain.msvc, pinned, store);
  return {toolchain, describe_repairs(toolchain.host, toolchain.toolkit.version),
          shim.directory / get_shim_program(Target::x64, select_layout(toolchain.toolkit.version)), shim};
}

}  // namespace cudahost
