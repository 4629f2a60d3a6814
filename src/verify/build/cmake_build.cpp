#include "verify/build/cmake_build.hpp"

#include <algorithm>
#include <span>

#include "base/error.hpp"
#include "platform/files.hpp"
#include "project/cmake_file_api.hpp"
#include "project/ninja_log.hpp"
#include "verify/build/cmake_configure.hpp"
#include "verify/build/cmake_evidence.hpp"
#include "verify/build/cmake_hook.hpp"
#include "verify/cache/launcher.hpp"
#include "verify/copying.hpp"
#include "verify/find/project_groups.hpp"
#include "verify/inspect.hpp"

namespace cudahost {
namespace {

struct OwnedTarget : CMakeTarget {
  const Project* owner = nullptr;
  std::string sample_name;
  std::optional<CommandResult> failure;
  CommandResult build;  // for the log: the command that builds this target, and whether the cache had its batch
};
using OwnedTargets = std::vector<OwnedTarget>;

std::map<const Project*, size_t> count_programs_by_owner(const OwnedTargets& targets) {
  std::map<const Project*, size_t> counts;
  for (const OwnedTarget& target : targets) {
    if (!target.program.empty()) ++counts[target.owner];
  }
  return counts;
}

// The targets of the default build that belong to a project of `tree`.
OwnedTargets list_owned_targets(const CMakeTree& tree, const std::vector<CMakeTarget>& all_targets) {
  OwnedTargets targets;
  for (const CMakeTarget& target : all_targets) {
    const Project* owner = tree.find_owner(target.source_directory);
    if (owner != nullptr && target.folder_property == kDefaultBuildFolder) targets.push_back({target, owner});
  }
  const auto program_counts = count_programs_by_owner(targets);
  for (OwnedTarget& target : targets) {
    const size_t program_count = target.program.empty() ? 0 : program_counts.at(target.owner);
    target.sample_name = target.owner->format_sample_name(target.name, program_count);
  }
  return targets;
}

// NVIDIA's samples print a line such as "-- OpenGL not found - will not build sample 'simpleGL'".
std::string explain_missing_target(std::string_view configure_output, const std::string& sample_name) {
  for (const std::string_view line : split_lines(configure_output)) {
    if (line.starts_with("-- ") && line.contains('\'' + sample_name + '\'')) {
      return "its CMake file says: " + std::string(line.substr(3));
    }
  }
  return "its CMake files define no executable target here";
}

BuiltSamples skip_projects_without_programs(const CMakeTree& tree, const CMakeConfiguration& configuration,
                                            const OwnedTargets& targets) {
  const auto program_counts = count_programs_by_owner(targets);
  BuiltSamples samples;
  for (const auto& [directory, project] : tree.projects) {
    if (program_counts.contains(project) || configuration.failed_projects.contains(project)) continue;
    BuiltSample& sample = samples.emplace_back(make_project_sample(*project));
    sample.result.mark_skipped(explain_missing_target(configuration.output, project->name));
  }
  return samples;
}

// The selected executables, then the other targets that may produce what they need at run time, such as data.
OwnedTargets select_targets(const CMakeTree& tree, const OwnedTargets& targets, const SampleSelection& selection) {
  OwnedTargets selected;
  std::ranges::copy_if(targets, std::back_inserter(selected),
                       [](const OwnedTarget& target) { return !target.program.empty(); });
  const size_t program_count = selected.size();
  if (tree.first_project.has_independent_programs) {
    selected = selection.select_items(std::move(selected), [](const OwnedTarget& target) { return target.name; });
  }
  const bool has_every_program = selected.size() == program_count;

  std::set<fs::path> used_directories{tree.source_directory};
  for (const OwnedTarget& target : selected) used_directories.insert(target.source_directory);
  for (const OwnedTarget& target : targets) {
    if (!target.program.empty()) continue;
    if (has_every_program || used_directories.contains(target.source_directory)) selected.push_back(target);
  }
  return selected;
}

// If the batch fails, each target is built again by itself, so that its `failure` has only its own errors.
void build_target_batch(const CMakeCommands& commands, std::span<OwnedTarget> batch) {
  Strings names;
  for (const OwnedTarget& target : batch) names.push_back(target.name);
  const CommandResult batch_result = commands.run_build(names);
  for (OwnedTarget& target : batch) {
    target.build = {.command_line = "cmake --build . --target " + target.name,
                    .cached = batch_result.cached,
                    .uncached_reason = batch_result.uncached_reason};
  }
  if (batch_result.succeeded()) return;

  for (OwnedTarget& target : batch) {
    CommandResult result = batch.size() == 1 ? batch_result : commands.run_build({target.name});
    if (result.succeeded()) continue;
    result.process_result.output = truncate_middle(result.process_result.output, 16384);
    target.failure = std::move(result);
  }
}

// Batches keep command lines short and allow progress messages.
OwnedTargets build_targets(const CMakeCommands& commands, OwnedTargets targets, unsigned job_count,
                           const MessageCallback& report_progress) {
  const size_t batch_size = std::clamp<size_t>(size_t{16} * job_count, 16, 256);
  for (size_t start = 0; start < targets.size(); start += batch_size) {
    const size_t count = std::min(batch_size, targets.size() - start);
    report_progress(fmt::format("Building targets {} to {} of {}", start + 1, start + count, targets.size()));
    build_target_batch(commands, std::span(targets).subspan(start, count));
  }
  return targets;
}

Paths list_nvcc_objects(const fs::path& object_directory) {
  Paths files = list_files_recursively(object_directory);
  std::erase_if(files, [](const fs::path& file) {
    const std::string name = file.filename().string();
    return !name.ends_with(".cu.o") && !name.ends_with(".cu.obj");
  });
  return files;
}

RunPlan get_target_run_plan(const OwnedTarget& target) {
  const bool has_suffix = to_lower_ascii(target.program.extension().string()) == ".exe";
  return target.owner->get_run_plan((has_suffix ? target.program.stem() : target.program.filename()).string());
}

std::vector<PlannedProgram> list_planned_programs(const OwnedTargets& targets) {
  std::vector<PlannedProgram> programs;
  for (const OwnedTarget& target : targets) {
    if (target.program.empty()) continue;
    programs.push_back({target.sample_name, target.program, target.object_directory, get_target_run_plan(target)});
  }
  return programs;
}

BuiltSample make_target_sample(const CMakeTree& tree, const OwnedTarget& target, double compile_seconds,
                               CMakeEvidence& evidence) {
  const fs::path& output = target.program.empty() ? target.object_directory : target.program;
  BuiltSample sample{{tree.copy.make_sample_id(*target.owner, output), target.sample_name}};
  if (target.failure) {
    sample.record_command("build", *target.failure);
    return sample;
  }
  evidence.add_to_sample(sample, target);
  if (target.program.empty()) return sample;

  const Paths objects = list_nvcc_objects(target.object_directory);
  sample.program = target.program;
  sample.run_plan = get_target_run_plan(target);
  sample.source_directory = tree.copy.map_to_copy(target.owner->directory);
  sample.named_paths = read_named_paths(*target.owner);
  sample.result.log = target.build.format_transcript();
  sample.result.build_seconds = compile_seconds;
  sample.result.cached =
      target.build.cached || (!objects.empty() && std::ranges::all_of(objects, was_restored_from_cache));

  // In a bundle there is no source tree where the program could find its data.
  const fs::path data = target.source_directory / "data";
  if (target.owner->is_in_nvidia_samples && directory_exists(data)) {
    copy_directory(data, target.program.parent_path() / "data");
  }
  return sample;
}

BuiltSamples configure_and_build(const TreeBuildSettings& settings, const CMakeTree& tree,
                                 const MessageCallback& report_progress,
                                 const PlannedProgramsCallback& on_programs_planned) {
  const Project& first = tree.first_project;
  // NVIDIA's samples search for their data from a build directory at the root of the tree.
  const fs::path build_directory =
      first.is_in_nvidia_samples ? tree.source_directory / "cudahost-build" : tree.copy.get_sibling_path("build");
  const CMakeCommands commands(settings, tree.copy, tree.source_directory, build_directory);

  report_progress(fmt::format("Configuring {}", first.is_in_nvidia_samples ? first.root : first.directory));
  const CMakeConfiguration configuration = configure_cmake_tree(tree, commands, settings.selection);
  BuiltSamples samples = configuration.failures;
  if (!configuration.succeeded) return samples;
  if (!configuration.uncached_reason.empty())
    report_progress("The configuration is not cached: it " + configuration.uncached_reason);

  const std::vector<CMakeTarget> all_targets = read_cmake_targets(build_directory);
  const OwnedTargets targets = list_owned_targets(tree, all_targets);
  std::ranges::move(skip_projects_without_programs(tree, configuration, targets), std::back_inserter(samples));
  OwnedTargets selected_targets = select_targets(tree, targets, settings.selection);
  if (on_programs_planned) on_programs_planned(build_directory, list_planned_programs(selected_targets));
  const OwnedTargets built_targets =
      build_targets(commands, std::move(selected_targets), settings.job_count, report_progress);

  auto compile_seconds = read_ninja_compile_seconds(build_directory);
  CMakeEvidence evidence(settings, tree, configuration, all_targets, read_cmake_cuda_version(build_directory));
  for (const OwnedTarget& target : built_targets) {
    BuiltSample sample = make_target_sample(tree, target, compile_seconds[target.name], evidence);
    if (!sample.program.empty()) {
      const std::string& cause = evidence.check_modules(target, build_directory);
      if (!cause.empty()) sample.mark_failed("architecture check", cause);
    }
    // A library is a sample only if it fails.
    const bool is_library = !target.failure && target.program.empty();
    if (!is_library || !inspect_sample(sample, settings).result.failed_step.empty())
      samples.push_back(std::move(sample));
  }
  Projects placeholders = evidence.list_placeholders(build_directory);
  if (first.has_independent_programs) placeholders = select_projects(std::move(placeholders), settings.selection);
  std::ranges::move(make_skipped_samples(placeholders), std::back_inserter(samples));
  return samples;
}

}  // namespace

BuiltSamples build_with_cmake(const TreeBuildSettings& settings, const TreeCopy& copy, const Projects& projects,
                              const MessageCallback& report_progress,
                              const PlannedProgramsCallback& on_programs_planned) {
  const CMakeTree tree(copy, projects);
  BuiltSamples samples;
  try {
    samples = configure_and_build(settings, tree, report_progress, on_programs_planned);
  } catch (const Error& error) {
    samples = fail_cmake_projects(tree, error.what(), "");
  }
  for (BuiltSample& sample : samples) copy.restore_original_paths(sample, tree.source_directory);
  return samples;
}

}  // namespace cudahost
