#include <algorithm>

#include "base/error.hpp"
#include "base/lists.hpp"
#include "base/quoting.hpp"
#include "platform/files.hpp"
#include "project/build.hpp"
#include "project/msbuild_evaluation.hpp"
#include "project/source_includes.hpp"

namespace cudahost {
namespace {

constexpr size_t kMaxConfigurationCount = 256;
// A placeholder: the directory depends on the toolset, which the evaluation yields.
constexpr const char* kVcTargetsPlaceholder = "/VCTargetsPath";

std::string discard_if_unknown(const std::string& value) { return has_unknown_value(value) ? "" : value; }

// The properties and metadata that decide how nvcc is called.
std::set<std::string> get_relevant_names() {
  return {"additionalcompileroptions",
          "additionaloptions",
          "codegeneration",
          "cudahostenabled",
          "cudatoolkitcustomdir",
          "cudatoolkitdir",
          "excludedfrombuild",
          "platformtoolset",
          "runtime",
          "runtimelibrary",
          "usedebuglibraries",
          "vctoolsversion"};
}

Strings read_configurations(const XmlFile& project, const fs::path& file) {
  Strings names;
  for (const pugi::xpath_node& match : project.root().select_nodes("ItemGroup/ProjectConfiguration/@Include")) {
    names.emplace_back(trim_whitespace(match.attribute().value()));
  }
  if (names.size() > kMaxConfigurationCount)
    throw_input_error("{} has over 256 configurations: check that it is the right file", file);
  return names.empty() ? Strings{"Release|x64"} : names;
}

MsbuildValues make_initial_properties(const std::string& configuration, const fs::path& solution_directory) {
  const size_t separator = configuration.find('|');
  MsbuildValues properties{{"configuration", configuration.substr(0, separator)},
                           {"platform", configuration.substr(separator + 1)},
                           {"vctargetspath", kVcTargetsPlaceholder}};
  if (!solution_directory.empty()) properties["solutiondir"] = solution_directory.string() + "/";
  // Microsoft's own directories contain neither CUDA nor OpenCL.
  for (const char* name : {"includepath", "librarypath", "vc_includepath", "windowssdk_includepath"}) properties[name];
  return properties;
}

// Sets build.msvc, and returns the Visual Studio that has it, or else the newest one.
const VisualStudio* find_toolset(Build& build, const MsbuildEvaluation& project, Inventory& inventory) {
  const Version exact_version = Version::find_in(discard_if_unknown(project.get_property("vctoolsversion")));
  const bool is_msvc = build.toolset.starts_with('v');
  for (const VisualStudio& vs_instance : inventory.get_vs_instances()) {
    for (const Msvc& msvc : vs_instance.toolsets) {
      if ((is_msvc && !build.toolset.starts_with(msvc.get_toolset_name())) || !msvc.version.starts_with(exact_version))
        continue;
      build.msvc = msvc;
      return &vs_instance;
    }
  }
  if (!exact_version.empty()) build.toolset += " with MSVC " + exact_version.text();
  return inventory.get_vs_instances().empty() ? nullptr : &inventory.get_vs_instances().front();
}

fs::path find_props(const std::string& import, const VisualStudio* vs_instance) {
  if (has_unknown_value(import)) return {};
  const size_t offset = import.find(kVcTargetsPlaceholder);
  if (offset == std::string::npos) return import;
  if (vs_instance == nullptr || vs_instance->cpp_targets.empty()) return {};
  const fs::path relative_path = import.substr(offset + std::string_view(kVcTargetsPlaceholder).size() + 1);
  const auto contains_props = [&](const fs::path& directory) { return is_file(directory / relative_path); };
  const auto directory = std::ranges::find_if(vs_instance->cpp_targets, contains_props);
  return normalize_path((directory == vs_instance->cpp_targets.end() ? vs_instance->cpp_targets.front() : *directory) /
                        relative_path);
}

// What may differ among the .cu files of one configuration.
struct CudaItemSettings {
  Strings nvcc_flags;
  std::string runtime;
  bool disables_cudahost = false;

  auto operator<=>(const CudaItemSettings& other) const = default;
};

std::string get_item_metadata(const MsbuildEvaluation& project, const MsbuildEvaluation::Item& item, const char* name) {
  return item.metadata.contains(name) ? item.metadata.at(name) : project.get_metadata(item.type, name);
}

// NVIDIA's rule turns a CodeGeneration of "compute_75,sm_75;compute_90,sm_90" into one -gencode for each part.
Strings get_item_nvcc_flags(const MsbuildEvaluation& project, const MsbuildEvaluation::Item& item) {
  const auto get_metadata = [&](const char* name) { return get_item_metadata(project, item, name); };
  Strings flags = split_windows_arguments(get_metadata("additionaloptions"));
  append(flags, split_windows_arguments(get_metadata("additionalcompileroptions")));
  const std::string code_generation = get_metadata("codegeneration");
  for (const std::string_view codes : split(code_generation, "; \r\n\t"))
    flags.push_back(fmt::format("-gencode=arch={},code=[{}]", codes.substr(0, codes.find(',')), codes));
  return flags;
}

// Converts a value of RuntimeLibrary to MT, MTd, MD or MDd; empty if that is unknown.
std::string get_cxx_runtime(const MsbuildEvaluation& project, const std::string& runtime_library) {
  const std::string library = to_lower_ascii(runtime_library);
  if (library.starts_with("multithreaded"))
    return fmt::format("M{}{}", library.ends_with("dll") ? 'D' : 'T', library.contains("debug") ? "d" : "");
  const std::string debug = to_lower_ascii(project.get_property("usedebuglibraries"));
  if (!library.empty() || !project.is_complete() || has_unknown_value(debug)) return "";
  return debug == "true" ? "MDd" : "MD";
}

CudaItemSettings read_cuda_item(const MsbuildEvaluation& project, const MsbuildEvaluation::Item& item) {
  CudaItemSettings settings{get_item_nvcc_flags(project, item), get_item_metadata(project, item, "runtime")};
  // Any other value inherits the project's C++ runtime.
  if (!settings.runtime.starts_with('M') && !has_unknown_value(settings.runtime))
    settings.runtime = get_cxx_runtime(project, project.get_metadata("clcompile", "runtimelibrary"));
  settings.runtime = discard_if_unknown(settings.runtime);
  settings.disables_cudahost = equals_ignoring_case(project.get_property("cudahostenabled"), "false") ||
                               equals_ignoring_case(get_item_metadata(project, item, "cudahostenabled"), "false");
  return settings;
}

// Empty if the file was not found and `list` has an unknown part.
std::optional<bool> is_in_directories(const std::string& list, const char* name, const fs::path& project) {
  for (const std::string_view directory : split(list, ";")) {
    const std::string path = replace_all(replace_all(trim_whitespace(directory), "\"", ""), "\\", "/");
    if (is_file(project.parent_path() / path / name)) return true;
  }
  if (has_unknown_value(list)) return std::nullopt;
  return false;
}

void read_opencl(Build& build, const MsbuildEvaluation& project, const SourceIncludes& sources,
                 const Machine& machine) {
  const std::string libraries = to_lower_ascii(project.get_metadata("link", "additionaldependencies"));
  const bool links_opencl = sources.links_opencl || libraries.contains("opencl.lib");
  build.uses_opencl = sources.includes_opencl || links_opencl;
  // vcpkg's integration adds directories and libraries to every project.
  const bool has_vcpkg = !glob_paths(machine.get_directory("LOCALAPPDATA"), "vcpkg/vcpkg.user.targets").empty();
  if (!project.is_complete() || has_vcpkg || !sources.includes_opencl || !machine.windows) return;
  // NVIDIA's props add the toolkit's directories, which have both.
  if (!build.uses_cuda) {
    const std::string directories =
        fmt::format("{};{};.", project.get_metadata("clcompile", "additionalincludedirectories"),
                    project.get_property("includepath"));
    build.has_opencl_header = is_in_directories(directories, "CL/cl.h", build.file);
  }
  if (project.get_property("configurationtype") == "StaticLibrary" || has_unknown_value(libraries)) return;
  if (!links_opencl) {
    build.has_opencl_library = false;
  } else if (!build.uses_cuda && !libraries.contains("\\opencl.lib") && !libraries.contains("/opencl.lib")) {
    const std::string directories = fmt::format("{};{};.", project.get_metadata("link", "additionallibrarydirectories"),
                                                project.get_property("librarypath"));
    build.has_opencl_library = is_in_directories(directories, "OpenCL.lib", build.file);
  }
}

bool is_compiled(const MsbuildEvaluation::Item& item) {
  const auto excluded = item.metadata.find("excludedfrombuild");
  if (excluded != item.metadata.end() && excluded->second != "false") return false;
  return item.type == "cudacompile" || item.type == "clcompile";
}

// NVIDIA's rule gives nvcc the project's C++ directories and macros too.
IncludeSettings read_include_settings(const MsbuildEvaluation& project, const MsbuildEvaluation::Item& item,
                                      const fs::path& project_directory) {
  const auto list_values = [&](const char* cuda_name, const char* cxx_name, const std::string& more) {
    const std::string own = get_item_metadata(project, item, item.type == "cudacompile" ? cuda_name : cxx_name);
    const std::string list = fmt::format("{};{};{}", own, project.get_metadata("clcompile", cxx_name), more);
    Strings values;
    for (const std::string_view value : split(list, ";\r\n")) {
      if (!has_unknown_value(value) && !trim_whitespace(value).empty())
        append_unique(values, replace_all(replace_all(trim_whitespace(value), "\"", ""), "\\", "/"));
    }
    return values;
  };
  IncludeSettings settings{.definitions = list_values("defines", "preprocessordefinitions", "")};
  for (const std::string& name :
       list_values("include", "additionalincludedirectories", project.get_property("includepath")))
    settings.directories.push_back(project_directory / name);
  if (item.type == "clcompile") settings.forced_headers = list_values("", "forcedincludefiles", "");
  settings.add_flags(split_windows_arguments(get_item_metadata(project, item, "additionaloptions")), project_directory);
  return settings;
}

// Returns `build` once for each distinct setting of a .cu file.
std::vector<Build> read_items(Build build, const MsbuildEvaluation& project, IncludeScanner& scanner,
                              const Machine& machine) {
  std::map<CudaItemSettings, SourceGroups> cuda_sources;
  SourceGroups cxx_sources;
  std::set<std::string> cxx_runtimes;
  for (const MsbuildEvaluation::Item& item : project.get_items()) {
    if (!is_compiled(item)) continue;
    const bool is_cuda = item.type == "cudacompile";
    SourceGroups& groups = is_cuda ? cuda_sources[read_cuda_item(project, item)] : cxx_sources;
    groups[read_include_settings(project, item, build.file.parent_path())].insert(item.file);
    if (!is_cuda) cxx_runtimes.insert(get_cxx_runtime(project, get_item_metadata(project, item, "runtimelibrary")));
  }
  SourceIncludes combined = scanner.scan_sources(cxx_sources, IncludeScanner::Language::cxx);
  append(build.unevaluated, combined.unevaluated);
  for (const auto& [settings, sources] : cuda_sources) {
    const SourceIncludes& includes = scanner.scan_sources(sources, IncludeScanner::Language::cuda);
    combined.includes_opencl |= includes.includes_opencl;
    combined.links_opencl |= includes.links_opencl;
  }
  read_opencl(build, project, combined, machine);
  // A project's sources may come from wildcards or from targets.
  if (cuda_sources.empty())
    cuda_sources.try_emplace({.disables_cudahost = read_cuda_item(project, {.type = "cudacompile"}).disables_cudahost});
  cxx_runtimes.erase("");

  std::vector<Build> builds;
  for (const auto& [settings, sources] : cuda_sources) {
    Build& variant = builds.emplace_back(build);
    const SourceIncludes& includes = scanner.scan_sources(sources, IncludeScanner::Language::cuda);
    variant.includes_cccl = includes.includes_cccl;
    append(variant.unevaluated, includes.unevaluated);
    variant.nvcc_flags = settings.nvcc_flags;
    variant.cuda_runtime = settings.runtime;
    variant.disables_cudahost = settings.disables_cudahost;
    for (const std::string& runtime : cxx_runtimes) {
      if (variant.cxx_runtime.empty() || runtime != settings.runtime) variant.cxx_runtime = runtime;
    }
  }
  return builds;
}

}  // namespace

Strings read_project_configurations(const fs::path& file) {
  XmlFileCache files;
  return read_configurations(files.load(file), file);
}

std::vector<Build> read_vcxproj(const fs::path& file, const fs::path& solution_directory, Inventory& inventory,
                                IncludeScanner& scanner) {
  XmlFileCache files;
  std::vector<Build> builds;
  for (const std::string& configuration : read_configurations(files.load(file), file)) {
    const MsbuildEvaluation project(files, file, inventory.machine().environment,
                                    make_initial_properties(configuration, solution_directory), get_relevant_names());
    Build build{.kind = Build::Kind::msbuild,
                .name = fmt::format("{} ({})", file.filename(), configuration),
                .file = file,
                .uses_cuda = !project.get_cuda_props().empty(),
                .unevaluated = project.get_unevaluated(),
                .cuda = Version::find_in(fs::path(project.get_cuda_props()).filename().string()),
                .toolkit_directory = discard_if_unknown(project.get_property("cudatoolkitcustomdir") +
                                                        project.get_property("cudatoolkitdir")),
                .toolset = discard_if_unknown(project.get_property("platformtoolset"))};
    const VisualStudio* vs_instance = find_toolset(build, project, inventory);
    if (build.uses_cuda) build.props = find_props(project.get_cuda_props(), vs_instance);

    std::ranges::move(read_items(build, project, scanner, inventory.machine()), std::back_inserter(builds));
  }
  return builds;
}

}  // namespace cudahost
