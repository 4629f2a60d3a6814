#include "verify/build/in_tree_build.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "platform/files.hpp"
#include "verify/build/build_outputs.hpp"
#include "verify/build/cuda_objects.hpp"
#include "verify/build/cxx_evidence.hpp"
#include "verify/build/in_tree_commands.hpp"
#include "verify/build/make_build.hpp"
#include "verify/copying.hpp"
#include "verify/find/discovery.hpp"
#include "verify/find/unbuilt_sources.hpp"

namespace cudahost {
namespace {

InTreeBuild build_with_msbuild(const TreeBuildSettings& settings, const TreeCopy& tree, const Project& project,
                               ChangeTracker& changes, bool is_exclusive) {
  const CommandResult command = run_command(
      prepare_msbuild_command(settings, project, tree.map_to_copy(project.directory)), settings.get_host_encoding());
  BuildOutputs outputs(settings.machine, tree, project, changes, is_exclusive);
  outputs.update();
  InTreeBuild build{make_project_sample(project), outputs.list_programs()};
  BuiltSample& sample = build.project_sample;
  if (!sample.record_command("build", command)) return build;
  sample.result.mark_skipped(kNoProgramReason);

  CudaCodeFinder finder;
  sample.objects = finder.add_objects(outputs.list_files());
  if (sample.objects.empty()) {
    // IntDir may lie anywhere.
    outputs.search_whole_tree();
    sample.objects = finder.add_objects(outputs.list_files());
  }
  Paths sources = list_cuda_sources(project.directory, settings.output_directories);
  remove_compiled_sources(sources, sample.objects);
  finder.add_linked_code(sample.objects, build.programs, sources, "");
  sample.cxx_objects =
      read_cxx_objects(outputs.list_files(),
                       select_host_cxx_sources(settings, list_files_recursively(tree.map_to_copy(project.directory))));
  return build;
}

struct NamedProgram {
  std::string name;
  fs::path file;
};

// Makefiles often copy a program to a bin directory. Of two files with one name and content, the one in
// `project_directory` is kept. Sorted by name.
std::vector<NamedProgram> remove_program_copies(const Machine& machine, Paths files,
                                                const fs::path& project_directory) {
  std::ranges::stable_partition(files, [&](const fs::path& file) { return file.parent_path() == project_directory; });
  std::map<fs::path, size_t> name_counts;
  for (const fs::path& file : files) ++name_counts[file.filename()];
  std::map<std::pair<std::string, std::string>, fs::path> distinct_files;
  for (const fs::path& file : files) {
    const fs::path name = machine.windows ? file.stem() : file.filename();
    distinct_files.try_emplace({name.string(), name_counts[file.filename()] > 1 ? hash_bytes(read_file(file)) : ""},
                               file);
  }
  std::vector<NamedProgram> programs;
  for (const auto& [key, file] : distinct_files) programs.push_back({key.first, file});
  // The hashes differ between machines, and shards need the same order on each.
  std::ranges::sort(programs, {}, [](const NamedProgram& program) { return std::tie(program.name, program.file); });
  return programs;
}

std::vector<CompiledObject> select_distinct_results(const std::vector<CompiledObject>& objects) {
  std::vector<CompiledObject> distinct;
  std::set<std::tuple<std::string, std::string, Strings>> keys;
  for (const CompiledObject& object : objects) {
    if (keys.emplace(object.get_signature(), object.cuda, object.architectures).second) distinct.push_back(object);
  }
  return distinct;
}

BuiltSamples make_program_samples(const Machine& machine, const TreeCopy& tree, const Project& project,
                                  const InTreeBuild& build) {
  // With more programs, repeating the project's log and objects for each would inflate the report.
  constexpr size_t kMaxProgramsWithLog = 8;
  const SampleResult& project_result = build.project_sample.result;
  const auto programs = remove_program_copies(machine, build.programs, tree.map_to_copy(project.directory));
  const std::vector<CompiledObject> distinct_objects = select_distinct_results(project_result.objects);
  const Paths named_paths = read_named_paths(project);

  BuiltSamples samples;
  for (const auto& [name, file] : programs) {
    SampleResult result{tree.make_sample_id(project, file), project.format_sample_name(name, programs.size())};
    if (project_result.failed_step.empty()) {
      result.build_seconds = project_result.build_seconds / static_cast<double>(programs.size());
    }
    const bool is_detailed = project_result.failed_step.empty() && programs.size() <= kMaxProgramsWithLog;
    if (is_detailed) result.log = project_result.log;
    result.objects = is_detailed ? project_result.objects : distinct_objects;
    result.cached = project_result.cached;
    samples.push_back({.result = std::move(result),
                       .program = file,
                       .run_plan = project.get_run_plan(name),
                       .source_directory = tree.map_to_copy(project.directory),
                       .named_paths = named_paths});
  }
  return samples;
}

}  // namespace

InTreeBuild build_in_tree(const TreeBuildSettings& settings, const TreeCopy& tree, const Project& project,
                          ChangeTracker& changes, bool is_exclusive) {
  try {
    if (project.kind == Project::Kind::make) return build_with_make(settings, tree, project, changes, is_exclusive);
    return build_with_msbuild(settings, tree, project, changes, is_exclusive);
  } catch (const Error& error) {
    InTreeBuild build{make_project_sample(project)};
    build.project_sample.mark_failed("build", error.what());
    return build;
  }
}

std::optional<ProjectGroups> find_projects_behind_makefile(const TreeBuildSettings& settings, const Project& project,
                                                           const InTreeBuild& build) {
  if (!build.is_idle) return std::nullopt;
  Projects projects = discover_projects_below(settings.machine, project, settings.output_directories);
  if (std::ranges::all_of(projects, &Project::is_placeholder)) return std::nullopt;
  if (project.has_independent_programs) {
    projects = select_projects(std::move(projects), settings.selection);
  } else {
    // Only this shard has the directory.
    for (Project& inner : projects) inner.has_independent_programs = false;
  }
  return group_projects(*settings.inventory, settings.invocation.toolchain.toolkit, std::move(projects));
}

BuiltSamples split_into_samples(const TreeBuildSettings& settings, const TreeCopy& tree, const Project& project,
                                const InTreeBuild& build) {
  const std::string& failed_step = build.project_sample.result.failed_step;
  // In a project of independent programs, one that fails to build does not stop the others from running.
  const bool runs_programs = failed_step.empty() || (failed_step == "build" && project.has_independent_programs);

  BuiltSamples samples;
  if (runs_programs) samples = make_program_samples(settings.machine, tree, project, build);
  if (project.has_independent_programs) {
    samples = settings.selection.select_items(std::move(samples),
                                              [](const BuiltSample& sample) { return sample.result.name; });
  }
  if (!failed_step.empty() || build.programs.empty()) samples.push_back(build.project_sample);
  for (BuiltSample& sample : samples) tree.restore_original_paths(sample, tree.map_to_copy(project.directory));
  const Projects placeholders =
      project.has_independent_programs ? select_projects(build.placeholders, settings.selection) : build.placeholders;
  std::ranges::move(make_skipped_samples(placeholders), std::back_inserter(samples));
  return samples;
}

}  // namespace cudahost
