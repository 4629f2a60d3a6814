#include "verify/build/make_build.hpp"

#include <algorithm>
#include <set>

#include "base/hash.hpp"
#include "platform/files.hpp"
#include "verify/build/build_outputs.hpp"
#include "verify/build/call_recorder.hpp"
#include "verify/build/cuda_objects.hpp"
#include "verify/build/cxx_evidence.hpp"
#include "verify/build/in_tree_commands.hpp"
#include "verify/build/make_timestamps.hpp"
#include "verify/cache/tree_command.hpp"
#include "verify/copying.hpp"
#include "verify/find/unbuilt_sources.hpp"
#include "verify/inspect.hpp"

namespace cudahost {
namespace {

// NVIDIA's Makefiles disable a sample with ">>> WARNING - REASON <<<", and then only echo its commands.
std::string find_makefile_warning(std::string_view output) {
  return replace_all(extract_between(output, "WARNING - ", "\n"), " <<<", "");
}

class MakeBuild {
 public:
  MakeBuild(const TreeBuildSettings& settings, const TreeCopy& tree, const Project& project, ChangeTracker& changes,
            bool is_exclusive)
      : settings_(settings),
        tree_(tree),
        project_(project),
        directory_(tree.map_to_copy(project.directory)),
        outputs_(settings.machine, tree, project, changes, is_exclusive),
        options_{.job_count = is_exclusive ? settings.job_count : 1,
                 .remakes_everything = project.is_in_nvidia_samples} {
    if (settings.machine.windows) return;
    const std::string project_hash = hash_bytes(directory_.lexically_relative(tree.get_root()).string());
    recorder_.emplace(settings.invocation, tree.get_sibling_path("calls") / project_hash.substr(0, 16));
  }

  InTreeBuild run() && {
    run_make();
    // A Makefile need not be safe for parallel jobs, and a rule need not name its sources.
    if (!command_.succeeded() || build_.programs.empty()) run_make_serially();
    if (!check_architectures(build_.project_sample.objects, settings_).empty()) run_make_with_architectures();
    if (settings_.invocation.toolchain.also_cxx) collect_cxx_evidence();
    give_verdict();
    return std::move(build_);
  }

 private:
  void run_make() {
    const Command command = prepare_make_command(settings_, project_, directory_, options_, recorder_);
    command_ = run_tree_command(settings_, tree_, command, settings_.get_host_encoding());
    log_ += command_.format_transcript();
    seconds_ += command_.seconds;
    outputs_.update();
    collect_evidence();
  }

  void run_make_serially() {
    const bool has_stale_program = command_.succeeded() && !options_.remakes_everything &&
                                   !select_programs(settings_.machine, list_files_recursively(directory_)).empty();
    if (options_.job_count == 1 && !has_stale_program) return;
    options_.job_count = 1;
    if (has_stale_program) options_.remakes_everything = true;
    run_make();
  }

  // This is no default, because a second architecture is an error beside -ptx or -cubin.
  void run_make_with_architectures() {
    log_ += "The Makefile ignores SMS, so it is run again with the architectures of --arch in NVCC_PREPEND_FLAGS.\n";
    if (recorder_) recorder_->clear_records();
    options_.adds_architectures = true;
    touch_sources(project_.is_in_nvidia_samples ? directory_ : tree_.get_root());
    run_make();
  }

  void collect_evidence() {
    build_ = {make_project_sample(project_), outputs_.list_programs()};
    BuiltSample& sample = build_.project_sample;
    const CallRecorder::Records records = recorder_ ? recorder_->read_records() : CallRecorder::Records();

    std::set<fs::path> recorded_sources;
    for (const auto& [path, toolkit] : records.sources) {
      if (recorded_sources.insert(resolve_path(path)).second || sample.nvcc_calls.back().toolkit != toolkit) {
        sample.nvcc_calls.push_back({path.filename().string(), toolkit});
      }
    }
    started_sources_.clear();
    unbuilt_sources_.clear();
    for (fs::path& source : list_cuda_sources(project_.directory, settings_.output_directories)) {
      const bool is_recorded = recorded_sources.contains(resolve_path(tree_.map_to_copy(source)));
      (is_recorded ? started_sources_ : unbuilt_sources_).push_back(std::move(source));
    }

    CudaCodeFinder finder;
    for (const auto& [name, copy] : records.objects) {
      auto object = finder.add_object(name, copy);
      if (!object) continue;
      object->is_host_recorded = true;
      sample.objects.push_back(std::move(*object));
    }
    BuiltObjects unrecorded_objects = finder.add_objects(outputs_.list_files());
    remove_object_copies(unrecorded_objects, sample.objects);
    remove_compiled_sources(unbuilt_sources_, unrecorded_objects);
    std::ranges::move(unrecorded_objects, std::back_inserter(sample.objects));
    finder.add_linked_code(sample.objects, outputs_.list_linked_files(), unbuilt_sources_, log_);
  }

  void collect_cxx_evidence() {
    constexpr size_t kMaxQueriedSourceCount = 256;
    Paths sources = select_host_cxx_sources(settings_, list_files_recursively(directory_));
    BuiltObjects& objects = build_.project_sample.cxx_objects;
    objects = read_cxx_objects(outputs_.list_files(), sources);
    std::set<fs::path> compiled_names;
    for (const BuiltObject& object : objects) compiled_names.insert(object.source);
    std::erase_if(sources, [&](const fs::path& source) { return compiled_names.contains(source.filename()); });
    sources.resize(std::min(sources.size(), kMaxQueriedSourceCount));

    std::string commands = log_;
    if (!sources.empty()) {
      // A dry run also prints the recipes that start with @.
      Command dry_run = prepare_make_command(settings_, project_, directory_, {}, recorder_);
      dry_run.arguments.emplace_back("--dry-run");
      for (const fs::path& source : sources)
        dry_run.arguments.push_back("--what-if=" + source.lexically_relative(directory_).generic_string());
      commands += run_command(dry_run, settings_.get_host_encoding()).process_result.output;
    }
    append(objects, probe_cxx_compilers(settings_, commands, settings_.scratch_directory));
  }

  // A recipe may ignore an error, as a shell loop over subdirectories does.
  [[nodiscard]] bool has_ignored_compile_error() const {
    const std::string error = find_first_error(command_.process_result.output);
    if (!error.contains("error") || !parse_error_location(error)) return false;
    Paths sources = started_sources_;
    remove_compiled_sources(sources, build_.project_sample.objects);
    return !sources.empty();
  }

  void give_verdict() {
    BuiltSample& sample = build_.project_sample;
    sample.result.log = log_;
    sample.result.build_seconds = seconds_;
    sample.result.cached = command_.cached;
    if (!command_.succeeded() || has_ignored_compile_error())
      return sample.mark_failed("build", command_.format_failure());

    if (settings_.requires_architectures) {
      const std::string cause =
          check_module_architectures(outputs_.list_files(), sample.nvcc_calls, settings_.architectures);
      if (!cause.empty()) return sample.mark_failed("architecture check", cause);
    }
    const std::string warning = find_makefile_warning(command_.process_result.output);
    sample.result.mark_skipped(warning.empty() ? kNoProgramReason : "its Makefile says: " + warning);
    build_.is_idle =
        warning.empty() && !project_.is_in_nvidia_samples && sample.nvcc_calls.empty() && !outputs_.has_binary_file();
    build_.placeholders =
        list_unbuilt_sources(project_, unbuilt_sources_, "the default goal of the Makefile does not compile it as CUDA",
                             settings_.output_directories);
  }

  const TreeBuildSettings& settings_;
  const TreeCopy& tree_;
  const Project& project_;
  fs::path directory_;
  BuildOutputs outputs_;
  MakeOptions options_;
  std::optional<CallRecorder> recorder_;

  // Of all runs of make.
  std::string log_;
  double seconds_ = 0;

  // Of the last run. The sources are the project's own .cu files, by their original paths.
  CommandResult command_;
  InTreeBuild build_;
  Paths started_sources_;
  Paths unbuilt_sources_;
};

}  // namespace

InTreeBuild build_with_make(const TreeBuildSettings& settings, const TreeCopy& tree, const Project& project,
                            ChangeTracker& changes, bool is_exclusive) {
  if (!project.is_in_nvidia_samples) {
    changes.prepare_once([&] {
      restore_modification_times(tree, project);
      touch_sources(tree.get_root());
    });
  }
  return MakeBuild(settings, tree, project, changes, is_exclusive).run();
}

}  // namespace cudahost
