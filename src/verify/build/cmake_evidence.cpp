#include "verify/build/cmake_evidence.hpp"

#include <algorithm>
#include <ranges>

#include "platform/files.hpp"
#include "verify/build/cmake_hook.hpp"
#include "verify/build/cxx_evidence.hpp"
#include "verify/copying.hpp"
#include "verify/find/source_file.hpp"
#include "verify/find/unbuilt_sources.hpp"

namespace cudahost {
namespace {

// The default build also makes each target that one of its own needs.
std::set<fs::path> collect_built_sources(const std::map<std::string, const CMakeTarget*>& targets) {
  std::set<std::string> visited;
  Strings pending;
  for (const auto& [name, target] : targets) {
    if (target->folder_property == kDefaultBuildFolder) pending.push_back(name);
  }
  std::set<fs::path> sources;
  while (!pending.empty()) {
    const CMakeTarget& target = *targets.at(pending.back());
    pending.pop_back();
    if (!visited.insert(target.name).second) continue;
    for (const fs::path& source : target.built_sources) sources.insert(resolve_path(source));
    append(pending, target.dependencies);
  }
  return sources;
}

// Adds the .cu files that the lines of `build_file` with `line_prefix` name, each as the suffix of an absolute path.
void add_command_sources(std::set<std::string>& suffixes, const fs::path& build_file, std::string_view line_prefix) {
  const std::string text = read_file_if_present(build_file).value_or("");
  for (const std::string_view line : split_lines(text)) {
    if (!line.starts_with(line_prefix)) continue;
    for (const std::string_view word : split(line, " \t\"'")) {
      if (!word.ends_with(".cu")) continue;
      std::string suffix = fs::path(word).lexically_normal().generic_string();
      while (suffix.starts_with("../")) suffix.erase(0, 3);
      suffixes.insert(fs::path(suffix).has_root_path() ? suffix : '/' + suffix);
    }
  }
}

// The File API does not describe custom commands, so these come from the generator's files.
std::set<std::string> read_custom_command_sources(const fs::path& build_directory,
                                                  const std::map<std::string, const CMakeTarget*>& targets) {
  std::set<std::string> suffixes;
  add_command_sources(suffixes, build_directory / "build.ninja", "  COMMAND = ");
  for (const auto& [name, target] : targets) {
    if (target->built_sources.empty()) add_command_sources(suffixes, target->object_directory / "build.make", "\t");
  }
  return suffixes;
}

}  // namespace

CMakeEvidence::CMakeEvidence(const TreeBuildSettings& settings, const CMakeTree& tree,
                             const CMakeConfiguration& configuration, const std::vector<CMakeTarget>& targets,
                             Version cuda_version)
    : settings_(settings), project_(tree.first_project), copy_(tree.copy), cuda_version_(std::move(cuda_version)) {
  for (const CMakeTarget& target : targets) targets_[target.name] = &target;
  // Each directory of cuda-samples is reported as a whole.
  if (project_.is_in_nvidia_samples) return;

  const std::set<fs::path> built_sources = collect_built_sources(targets_);
  unbuilt_sources_ = list_cuda_sources(project_.directory, settings.output_directories);
  std::erase_if(unbuilt_sources_, [&](const fs::path& source) {
    const fs::path copy = tree.copy.map_to_copy(source);
    const auto contains_source = [&](const fs::path& directory) { return is_inside(copy, directory); };
    return built_sources.contains(resolve_path(copy)) ||
           std::ranges::any_of(configuration.failed_directories, contains_source);
  });
}

const CMakeEvidence::TargetObjects& CMakeEvidence::read_target_objects(const CMakeTarget& target) {
  // Static libraries may depend on each other, so the entry exists before the recursion.
  const auto [entry, is_new] = objects_.try_emplace(target.name);
  TargetObjects& objects = entry->second;
  if (!is_new) return objects;

  BuiltObjects library_objects;
  for (const std::string& name : target.dependencies) {
    const CMakeTarget& dependency = *targets_.at(name);
    if (dependency.program.empty())
      std::ranges::copy(read_target_objects(dependency).distinct, std::back_inserter(library_objects));
  }
  objects.own = finder_.add_objects(list_files_recursively(target.object_directory));

  // A custom command makes these, from a source that the target need not list.
  Paths external_files = target.external_objects;
  std::erase_if(external_files,
                [&](const fs::path& file) { return is_inside(file, target.object_directory) || !is_file(file); });
  const BuiltObjects external_objects = finder_.add_objects(external_files);
  remove_compiled_sources(unbuilt_sources_, external_objects);
  std::ranges::copy(external_objects, std::back_inserter(objects.own));

  library_objects.insert(library_objects.begin(), objects.own.begin(), objects.own.end());
  objects.distinct = select_distinct_objects(library_objects);
  return objects;
}

void CMakeEvidence::add_to_sample(BuiltSample& sample, const CMakeTarget& target) {
  const TargetObjects& objects = read_target_objects(target);
  sample.objects = objects.own;
  if (const Paths sources = select_host_cxx_sources(settings_, target.built_sources); !sources.empty())
    sample.cxx_objects = read_cxx_objects(list_files_recursively(target.object_directory), sources);
  // The first entries of `distinct` are the target's own.
  const auto own_kind_count = static_cast<std::ptrdiff_t>(select_distinct_objects(objects.own).size());
  std::ranges::copy(objects.distinct | std::views::drop(own_kind_count), std::back_inserter(sample.objects));
  if (!sample.objects.empty() && !cuda_version_.empty())
    sample.nvcc_calls.push_back({sample.objects.front().source, cuda_version_});
  if (!target.program.empty()) finder_.add_linked_code(sample.objects, {target.program}, unbuilt_sources_, "");
}

const std::string& CMakeEvidence::check_modules(const CMakeTarget& target, const fs::path& build_directory) {
  // Any program of a project may load any of its modules. Each of NVIDIA's samples is a project.
  const fs::path root =
      project_.is_in_nvidia_samples ? target.object_directory.parent_path().parent_path() : build_directory;
  const auto [entry, is_new] = module_faults_.try_emplace(root);
  if (!is_new || !settings_.requires_architectures) return entry->second;

  Paths modules = list_files_recursively(root);
  std::erase_if(modules, [&](const fs::path& file) {
    return !is_module_file(file) || is_compiler_detection(file.lexically_relative(root));
  });
  if (modules.empty()) return entry->second;
  std::vector<NvccCall> nvcc_calls;
  for (const std::string& source : read_custom_command_sources(build_directory, targets_))
    nvcc_calls.push_back({source});
  for (const fs::path& source : collect_built_sources(targets_)) {
    if (is_cuda_source(source)) nvcc_calls.push_back({source.string()});
  }
  return entry->second = check_module_architectures(modules, nvcc_calls, settings_.architectures);
}

Projects CMakeEvidence::list_placeholders(const fs::path& build_directory) const {
  Projects placeholders = list_unbuilt_sources(
      project_, unbuilt_sources_, "no target of CMake's default build compiles it; --define may enable one",
      settings_.output_directories);
  if (placeholders.empty()) return placeholders;
  const std::set<std::string> suffixes = read_custom_command_sources(build_directory, targets_);
  for (Project& placeholder : placeholders) {
    const std::string path = copy_.map_to_copy(placeholder.path).generic_string();
    if (std::ranges::none_of(suffixes, [&](const std::string& suffix) { return path.ends_with(suffix); })) continue;
    placeholder.skip_reason =
        "only a custom command of CMake names it, and that command's output is neither checked nor run; "
        "add_executable() would make it a sample";
  }
  return placeholders;
}

}  // namespace cudahost
