#include <algorithm>

#include "base/error.hpp"
#include "base/quoting.hpp"
#include "shim/msvc/bridge.hpp"
#include "shim/msvc/msvc_shim.hpp"
#include "shim/trace.hpp"

namespace cudahost {
namespace {

[[noreturn]] void throw_missing_platform(std::string_view what) {
  throw_input_error("{} has no compiler for this platform: add it with its installer", what);
}

// Returns the toolset's cl.exe, and leaves `environment` set up for it.
fs::path enter_toolset(const MsvcShimSettings& settings, Environment& environment) {
  // The ClangCL toolset puts some clang's own headers first, and no other compiler can read them.
  Paths includes = environment.get_directories("INCLUDE");
  std::erase_if(includes, [](const fs::path& directory) {
    return to_lower_ascii(directory.generic_string()).contains("/lib/clang/");
  });
  environment.set_directories("INCLUDE", includes);

  const auto active = settings.pinned ? std::nullopt : find_active_msvc(environment);
  enter_msvc(environment, active ? get_msvc_directories(*active, settings.target) : settings.msvc, settings.sdk);
  const fs::path compiler = active ? active->find_compiler(settings.target).value_or("") : settings.msvc_compiler;
  if (compiler.empty()) throw_missing_platform("the MSVC toolset");
  return compiler;
}

void enter_host(const MsvcShimSettings& settings, const fs::path& toolset, Command& command) {
  if (settings.compiler.empty()) throw_missing_platform(to_string(settings.kind));
  require_compiler(settings.compiler);
  command.program = settings.compiler;
  command.environment.prepend_directories("LIB", settings.host_libraries);
  if (settings.kind == HostKind::icl) {
    command.environment.prepend_directories("PATH", {settings.compiler.parent_path()});
    command.environment.prepend_directories("INCLUDE", settings.host_includes);
  } else {
    // clang takes its MSVC version and its linker from these before it looks at PATH. The second is for the old layout.
    const bool side_by_side = Version::parse(toolset.filename().string()).has_value();
    command.environment.set("VCToolsInstallDir", side_by_side ? toolset.string() : "");
    if (!side_by_side) command.environment.set("VCINSTALLDIR", toolset.string());
  }
}

// cl.exe reads the variable CL before its arguments, and _CL_ after them. clang-cl would read both untranslated.
Strings take_option_variables(const Strings& arguments, Environment& environment) {
  Strings all = split_windows_arguments(environment.get("CL"));
  append(all, arguments);
  const auto link = std::ranges::find(all, "-link");
  const Strings last = split_windows_arguments(environment.get("_CL_"));
  all.insert(link, last.begin(), last.end());
  environment.set("CL", "");
  environment.set("_CL_", "");
  return all;
}

}  // namespace

int run_msvc_shim(std::string_view settings_text, const Strings& arguments) {
  const MsvcShimSettings settings = MsvcShimSettings::parse(settings_text);
  Command command{{}, arguments};
  command.program = enter_toolset(settings, command.environment);
  require_compiler(command.program);
  const fs::path toolset = find_owning_msvc(command.program).value_or(Msvc{}).tools;
  const ClCall call(is_clang_cl_based(settings.kind) ? take_option_variables(arguments, command.environment)
                                                     : arguments);
  // nvcc sets its front end up for the MSVC that answers the probe.
  if (settings.kind != HostKind::msvc && call.step != ClCall::Step::probe) enter_host(settings, toolset, command);
  return run_bridged_step(settings, call, command, toolset);
}

}  // namespace cudahost
