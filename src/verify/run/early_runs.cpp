#include "verify/run/early_runs.hpp"

#include <mutex>

#include "base/error.hpp"
#include "platform/file_writing.hpp"
#include "platform/files.hpp"
#include "verify/copying.hpp"

namespace cudahost {

using PlannedPrograms = std::map<fs::path, PlannedProgram>;
using FileStamps = std::map<fs::path, std::string>;

// Where a program's early run meets its finished sample. The task that comes second gives the verdict.
struct EarlyRun {
  std::shared_ptr<const PlannedPrograms> programs;
  fs::path program;
  std::mutex mutex;
  bool has_ended = false;
  std::optional<FileStamps> inputs;  // of the run; unset if it did not take place
  RunOutcome outcome;
  std::optional<RunnableSample> runnable;
};

namespace {

bool is_build_system_entry(const fs::path& path) {
  const std::string name = path.filename().string();
  const bool is_intermediate = name.ends_with(".a") || name.ends_with(".lib") || name.ends_with(".ninja");
  return name.starts_with(".ninja") || name == ".cmake" || name == "CMakeFiles" || is_intermediate ||
         directory_exists(path / "CMakeFiles");
}

// The program and the files beside it that it may read. Unset if they are too many to copy for each program.
std::optional<FileStamps> list_run_inputs(const EarlyRun& run) {
  constexpr size_t kMaxFileCount = 256;
  constexpr std::uintmax_t kMaxBytes = std::uintmax_t{64} << 20U;
  FileStamps stamps{{run.program, get_file_stamp(run.program)}};
  std::uintmax_t total_bytes = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(run.program.parent_path(), error), end; !error && entry != end;
       entry.increment(error)) {
    const fs::path& path = entry->path();
    if (run.programs->contains(path) || is_build_system_entry(path)) {
      entry.disable_recursion_pending();
      continue;
    }
    if (is_link(path) && !is_file(path)) return std::nullopt;
    const bool is_regular = is_file(path);
    if (is_regular) total_bytes += fs::file_size(path, error);
    stamps[path] = is_regular ? get_file_stamp(path) : "";
    if (error || stamps.size() > kMaxFileCount || total_bytes > kMaxBytes) return std::nullopt;
  }
  return error ? std::nullopt : std::optional(stamps);
}

// A directory as deep as the program's, below a sibling of the build directory. A relative path that leaves the build
// directory, as NVIDIA's samples use for their data, then reaches the same file from both.
void run_in_copied_directory(const RunStage& stage, EarlyRun& run, const fs::path& build_directory, size_t run_index,
                             const TaskContext& context) {
  const fs::path directory = run.program.parent_path();
  const fs::path root = fmt::format("{}.early{}", build_directory, run_index);
  const fs::path copy = normalize_path(root / directory.lexically_relative(build_directory));
  const PlannedProgram& planned = run.programs->at(run.program);
  try {
    run.inputs = list_run_inputs(run);
    if (!run.inputs) return;
    ensure_directory(copy);
    for (const auto& [path, stamp] : *run.inputs) {
      if (stamp.empty()) ensure_directory(copy / path.lexically_relative(directory));
      if (!stamp.empty() && path != run.program) copy_one_file(path, copy / path.lexically_relative(directory));
    }
    run.outcome = stage.run_program(planned.sample_name, run.program, copy, planned.run_plan, context);
  } catch (const Error&) {
    // The build removed a file while it was being copied.
    run.inputs.reset();
  }
  std::error_code ignored;
  fs::remove_all(root, ignored);
}

TaskGraph conclude_early_run(const RunStage& stage, EarlyRun& run) {
  if (!run.has_ended || !run.runnable) return {};
  if (!run.inputs || list_run_inputs(run) != run.inputs) return {stage.plan_run(std::move(*run.runnable))};
  run.runnable->shares_files = true;
  return stage.conclude_run(std::move(*run.runnable), std::move(run.outcome), true);
}

}  // namespace

void EarlyRuns::start_watching(const fs::path& build_directory, std::vector<PlannedProgram> programs) {
  watcher_.reset();
  build_directory_ = normalize_path(build_directory);
  PlannedPrograms by_path;
  for (PlannedProgram& planned : programs) {
    const fs::path program = normalize_path(planned.program);
    sample_names_[program] = planned.sample_name;
    sample_names_[normalize_path(planned.object_directory)] = planned.sample_name;
    by_path.emplace(program, std::move(planned));
  }
  programs_ = std::make_shared<const PlannedPrograms>(std::move(by_path));
  watcher_.emplace(build_directory_,
                   [this, start_seconds = results_.get_elapsed_seconds()](const NinjaLogEntry& entry) {
                     // The cache restores the log of an earlier build, whose steps took longer than this one has
                     // lasted.
                     if (entry.end_seconds > results_.get_elapsed_seconds() - start_seconds) return;
                     record_step(entry);
                     start_program(entry.output);
                   });
}

bool EarlyRuns::stop_watching() {
  watcher_.reset();
  for (const NinjaProcess& process : processes_) {
    for (TimelineSpan step : process.steps) {
      step.start_seconds += process.start_seconds;
      step.end_seconds += process.start_seconds;
      results_.add_span(std::move(step));
    }
  }
  return !processes_.empty();
}

Task EarlyRuns::plan_run(RunnableSample runnable) const {
  const auto entry =
      runnable.sample.program.empty() ? runs_.end() : runs_.find(normalize_path(runnable.sample.program));
  if (entry == runs_.end()) return stage_.plan_run(std::move(runnable));
  return make_task([&stage = stage_, run = entry->second, runnable = std::move(runnable)] {
    const std::scoped_lock lock(run->mutex);
    run->runnable = runnable;
    return conclude_early_run(stage, *run);
  });
}

void EarlyRuns::record_step(const NinjaLogEntry& entry) {
  // An entry is read some time after its step ended, so the earliest estimate of the clock's start is the best.
  const double start_seconds = results_.get_elapsed_seconds() - entry.end_seconds;
  if (processes_.empty() || entry.end_seconds < processes_.back().steps.back().end_seconds) {
    processes_.push_back({start_seconds});
  }
  NinjaProcess& process = processes_.back();
  process.start_seconds = std::min(process.start_seconds, start_seconds);
  // A step has an entry for each of its outputs.
  if (!process.steps.empty() && process.steps.back().start_seconds == entry.start_seconds &&
      process.steps.back().end_seconds == entry.end_seconds) {
    return;
  }
  fs::path owner = entry.output;
  while (owner.has_relative_path() && !sample_names_.contains(owner)) owner = owner.parent_path();
  const std::string name = sample_names_.contains(owner) ? sample_names_.at(owner) : entry.output.filename().string();
  process.steps.push_back({name, Activity::build, entry.start_seconds, entry.end_seconds});
}

void EarlyRuns::start_program(const fs::path& output) {
  const auto planned = programs_->find(output);
  if (planned == programs_->end() || runs_.contains(output) || !is_inside(output, build_directory_)) return;
  if (!stage_.can_overlap(planned->second.run_plan)) return;
  const auto run = std::make_shared<EarlyRun>();
  run->programs = programs_;
  run->program = output;
  runs_[output] = run;

  const auto action = [&stage = stage_, run, directory = build_directory_,
                       run_index = runs_.size()](const TaskContext& context) {
    std::unique_lock lock(run->mutex);
    // If the build has finished meanwhile, the program runs in its own directory instead.
    if (!run->runnable) {
      lock.unlock();
      run_in_copied_directory(stage, *run, directory, run_index, context);
      lock.lock();
    }
    run->has_ended = true;
    return conclude_early_run(stage, *run);
  };
  context_.add_subtasks({Task{.action = action, .resource = stage_.choose_resource(planned->second.run_plan)}});
}

}  // namespace cudahost
