#include "apply/msbuild_proof.hpp"

#include "binary/object_producer.hpp"
#include "launch/settings.hpp"
#include "platform/file_writing.hpp"
#include "platform/files.hpp"
#include "toolchain/nvcc_variables.hpp"
#include "verify/tool_output.hpp"

namespace cudahost {

ProcessResult MsbuildInstallation::run(const fs::path& project, Strings arguments) const {
  append(arguments, {"/nologo", "/nodeReuse:false", "/verbosity:minimal", "/p:IgnoreWarnIntDirInTempDetected=true",
                     project.string()});
  return capture_output({*vs_instance.msbuild, arguments, environment, project.parent_path()});
}

Strings MsbuildInstallation::get_control_arguments() const {
  return {"/p:CudaHostEnabled=false", "/p:ProofIsControl=true",
          "/p:PlatformToolset=" + toolchain.msvc->get_toolset_name()};
}

std::optional<MsbuildInstallation> find_msbuild_installation(Inventory& inventory, const Toolchain& toolchain) {
  LaunchSettings settings;
  shorten_temporary_directory(settings, inventory.machine());
  Environment environment = settings.apply_to(inventory.machine().environment);
  environment.set("NVCC_APPEND_FLAGS", format_user_nvcc_flags(environment));

  for (const VisualStudio& vs_instance : inventory.get_vs_instances()) {
    if (!vs_instance.msbuild || !toolchain.msvc || !is_same_path(vs_instance.root, toolchain.msvc->vs_instance))
      continue;
    for (const fs::path& directory : vs_instance.cpp_targets) {
      const fs::path stem = directory / "BuildCustomizations" / ("CUDA " + toolchain.toolkit.version.text());
      if (is_file(directory / "Microsoft.Cpp.targets") && is_file(stem.string() + ".targets")) {
        return {{vs_instance, toolchain, stem, environment}};
      }
    }
  }
  return std::nullopt;
}

void write_build_input(const fs::path& path, std::string_view bytes) {
  run_with_spawn_lock([&] { write_file(path, bytes); });
}

std::string find_build_failure(const ProcessResult& build, const fs::path& object, const Host& host) {
  if (build.status != 0) return find_first_error(build.output);
  if (!is_file(object)) return "MSBuild produced no object";
  const auto producer = read_object_producer(object);
  if (!producer) return kUnknownProducer;
  return producer->is(host) ? "" : "the object was compiled by " + producer->signature;
}

}  // namespace cudahost
