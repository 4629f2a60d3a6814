#include "verify/run/run_bundle.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/error.hpp"
#include "platform/file_writing.hpp"
#include "platform/files.hpp"
#include "verify/artifacts/bundle_manifest.hpp"
#include "verify/copying.hpp"
#include "verify/reports/diagnosis.hpp"
#include "verify/run/bundled_data.hpp"
#include "verify/run/run_environment.hpp"
#include "verify/run/run_stage.hpp"

namespace cudahost {
namespace {

// The working copy of one of a bundle's program directories. It exists from its first run until it is destroyed.
class ExtractedDirectory {
 public:
  ExtractedDirectory(fs::path source, fs::path copy, std::shared_ptr<BundledDataSet> data_set)
      : source_(std::move(source)), copy_(std::move(copy)), data_set_(std::move(data_set)) {}
  ~ExtractedDirectory() { remove_copy(); }
  ExtractedDirectory(const ExtractedDirectory&) = delete;
  ExtractedDirectory& operator=(const ExtractedDirectory&) = delete;

  void extract_program(const fs::path& program, bool is_rerun) {
    const std::scoped_lock lock(mutex_);
    if (is_rerun) remove_copy();
    if (!is_file(program)) copy_files();
    // CI artifact archives drop the execute permission.
    fs::permissions(program, fs::perms::owner_exec, fs::perm_options::add);
  }

 private:
  void copy_files() const {
    if (!data_set_) return copy_directory(source_, copy_);
    copy_directory(source_, copy_, [&](const fs::path& path) {
      return !data_set_->sources.contains(path.lexically_relative(source_));
    });
    for (const auto& [name, source] : data_set_->sources) data_set_->copies.copy_file(source, copy_ / name);
  }

  void remove_copy() const {
    std::error_code ignored;
    fs::remove_all(copy_, ignored);
  }

  fs::path source_;
  fs::path copy_;
  std::shared_ptr<BundledDataSet> data_set_;  // may be null
  std::mutex mutex_;
};

// Drops a program that cannot run here.
void check_bundled_program(BuiltSample& sample, const fs::path& bundle, const RunSettings& settings) {
  if (sample.program.empty()) return;
  if (!is_file(bundle / sample.program)) {
    sample.mark_failed("run", fmt::format("{} is missing from the bundle", sample.program));
  } else if (!settings.gpu && !sample.run_plan.runs_without_gpu) {
    const std::string mask = describe_device_mask(settings.environment);
    sample.result.mark_skipped("there is no GPU to run it on" + (mask.empty() ? "" : fmt::format(" ({})", mask)));
    sample.program.clear();
  }
}

TaskGraph plan_bundled_runs(const RunStage& stage, BuiltSamples samples, const fs::path& bundle,
                            const fs::path& work_directory) {
  stage.sort_by_run_time(samples);
  std::map<fs::path, std::shared_ptr<ExtractedDirectory>> directories;
  auto data_sets = find_bundled_data_sets(samples, bundle, work_directory / "shared-data");
  const auto program_counts = count_programs_by_directory(samples);
  TaskGraph graph;
  for (BuiltSample& sample : samples) {
    if (sample.program.empty()) {
      graph.push_back(stage.plan_run({std::move(sample)}));
      continue;
    }
    const fs::path name = sample.program.parent_path();
    const std::shared_ptr<BundledDataSet>& data_set = data_sets[name];
    auto& directory = directories[name];
    if (!directory) directory = std::make_shared<ExtractedDirectory>(bundle / name, work_directory / name, data_set);
    sample.program = work_directory / sample.program;
    const auto extract = [directory, program = sample.program](bool is_rerun) {
      directory->extract_program(program, is_rerun);
    };
    const auto data_mutex = data_set ? std::shared_ptr<std::mutex>(data_set, &data_set->mutex) : nullptr;
    graph.push_back(stage.plan_run({std::move(sample), extract, data_mutex, program_counts.at(name) > 1}));
  }
  return graph;
}

}  // namespace

Report run_bundle(Inventory& inventory, const fs::path& directory, const VerifyOptions& options) {
  const InterruptGuard interrupt_guard;
  const Machine& machine = inventory.machine();
  BundleManifest manifest = read_bundle_manifest(machine, directory);
  if (options.shard.count > 1 && manifest.report.shard.count > 1) {
    throw_input_error("{} is a shard already: leave out --shard", directory);
  }
  BuiltSamples samples = options.get_selection().select_items(
      std::move(manifest.samples), [](const BuiltSample& sample) { return sample.result.name; });

  const TemporaryDirectory work_directory;
  if (directory_exists(directory / "Common")) copy_directory(directory / "Common", work_directory.path() / "Common");
  RunSettings settings{machine.windows, options.gpu, options.timeout,
                       add_bundle_libraries(machine, directory, work_directory.path())};
  for (BuiltSample& sample : samples) check_bundled_program(sample, directory, settings);

  const bool uses_opencl =
      std::ranges::any_of(samples, [](const BuiltSample& sample) { return sample.run_plan.uses_opencl; });

  ResultCollector results(options, samples.size());
  RunStage stage(std::move(settings), options, results);
  run_tasks(plan_bundled_runs(stage, std::move(samples), directory, work_directory.path()),
            stage.get_scheduler_limits());

  Report report = std::move(manifest.report);
  if (options.shard.count > 1) report.shard = options.shard;
  stage.complete_report(report, machine, Version::find_in(report.toolchain.cuda), uses_opencl);
  diagnose_samples(report.samples, inventory, nullptr);
  return report;
}

}  // namespace cudahost
