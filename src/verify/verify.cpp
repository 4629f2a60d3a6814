#include "verify/verify.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "platform/file_writing.hpp"
#include "platform/files.hpp"
#include "verify/artifacts/bundle_writer.hpp"
#include "verify/cache/toolchain_identity.hpp"
#include "verify/find/discovery.hpp"
#include "verify/pipeline.hpp"
#include "verify/reports/diagnosis.hpp"
#include "verify/run/run_environment.hpp"
#include "verify/target_architectures.hpp"

namespace cudahost {
namespace {

// Programs are kept under their samples' names, which are also the names of source directories.
void require_separate_build_directory(const VerifyOptions& options) {
  if (options.build_directory.empty()) return;
  for (const fs::path& path : options.paths) {
    if (!is_inside(resolve_path(path), resolve_path(options.build_directory))) continue;
    throw_input_error("--build-dir {} holds the sources in {}: give it a directory of its own", options.build_directory,
                      path);
  }
}

// The directories that this run writes. They may lie inside a source tree.
Paths list_output_directories(const VerifyOptions& options, const fs::path& temporary_directory) {
  Paths directories = options.bundle != nullptr ? options.bundle->list_directories() : Paths();
  for (const fs::path& directory : {temporary_directory, options.home, options.build_directory}) {
    if (directory.empty()) continue;
    directories.push_back(normalize_path(directory));
    directories.push_back(resolve_path(directory));
  }
  return directories;
}

Strings choose_architectures(const Toolkit& toolkit, const VerifyOptions& options) {
  Strings requested = options.architectures;
  if (requested.empty()) requested = {choose_architecture_keyword(toolkit, options.gpu, options.bundle != nullptr)};
  return resolve_architectures(requested, toolkit, options.gpu);
}

std::unique_ptr<BuildCache> open_build_cache(const Machine& machine, const HostInvocation& invocation,
                                             const VerifyOptions& options) {
  // An older nvcc cannot list the files that it read.
  if (!options.use_cache || invocation.toolchain.toolkit.version < Version{10, 2}) return nullptr;
  const fs::path directory = options.home / "cache";
  auto cache =
      std::make_unique<BuildCache>(directory, hash_toolchain(machine, invocation, directory / "tools"),
                                   options.gpu ? options.gpu->format_models() + options.gpu->format_driver() : "");
  if (!machine.windows) cache->prefetch_hashes(list_toolchain_programs(machine, invocation.toolchain));
  return cache;
}

HostInvocation add_tracing_flags(HostInvocation invocation, const BuildCache* cache) {
  for (const std::string& flag : list_tracing_flags(invocation.toolchain.host, cache))
    invocation.nvcc_options.push_back("-Xcompiler=" + flag);
  return invocation;
}

}  // namespace

Report verify(Inventory& inventory, const HostInvocation& invocation, const VerifyOptions& options) {
  require_separate_build_directory(options);
  const InterruptGuard interrupt_guard;
  const Machine& machine = inventory.machine();
  const Toolchain& toolchain = invocation.toolchain;
  const TemporaryDirectory temporary_directory;
  const fs::path scratch_directory = get_short_path(resolve_path(temporary_directory.path()));
  const Paths output_directories = list_output_directories(options, temporary_directory.path());

  Projects found = options.paths.empty() ? unpack_built_in_samples(machine, scratch_directory)
                                         : discover_projects(machine, options.paths, output_directories);
  const ProjectGroups projects =
      group_projects(inventory, toolchain.toolkit, select_projects(std::move(found), options.get_selection()));

  const Environment environment =
      redirect_temporary_files(machine, make_build_environment(inventory), scratch_directory);
  const auto cache = open_build_cache(machine, invocation, options);
  const BuildSettings build_settings{machine, add_tracing_flags(invocation, cache.get()),
                                     choose_architectures(toolchain.toolkit, options), scratch_directory, cache.get()};
  const SourceBuildSettings source_settings = make_source_build_settings(build_settings, options, environment);
  CopyPolicy copy_policy(machine.environment, options.paths);
  TreeCopyPool tree_copies(copy_policy, options.home, output_directories);
  SampleData sample_data(copy_policy, scratch_directory);
  std::optional<TreeBuildSettings> tree_settings;
  if (!projects.trees.empty()) {
    tree_settings = make_tree_build_settings(inventory, build_settings, options, output_directories);
    tree_settings->copy_pool = &tree_copies;
  }
  const Paths runtime_directories = find_runtime_directories(toolchain);
  const RunSettings run_settings{machine.windows, options.gpu, options.timeout,
                                 add_runtime_directories(machine, environment, runtime_directories, scratch_directory),
                                 &sample_data};

  ArtifactStore artifacts(options, {machine.windows, run_settings.environment, runtime_directories},
                          {sample_data, tree_copies, resolve_path(toolchain.toolkit.include)});
  ResultCollector results(options, projects.count_projects());
  RunStage run_stage(run_settings, options, results);
  const Pipeline pipeline{source_settings, tree_settings, run_stage, artifacts, results};
  run_tasks(plan_projects(pipeline, projects), run_stage.get_scheduler_limits());

  if (cache) cache->evict_to_size(std::uintmax_t{options.cache_mebibytes} << 20U);
  Report report{.architectures = build_settings.architectures, .shard = options.shard};
  const bool uses_opencl = std::ranges::any_of(projects.sources, &Project::uses_opencl) ||
                           std::ranges::any_of(projects.skipped, &Project::uses_opencl);
  run_stage.complete_report(report, machine, toolchain.toolkit.version, uses_opencl);
  if (options.bundle != nullptr) copy_policy.require_checked_repositories();
  append(report.notes, copy_policy.describe_omissions());
  if (options.bundle != nullptr) append(report.notes, options.bundle->describe_sources());
  for (SampleResult& sample : report.samples) copy_policy.explain_failure(sample);
  diagnose_samples(report.samples, inventory, &toolchain);
  return report;
}

}  // namespace cudahost
