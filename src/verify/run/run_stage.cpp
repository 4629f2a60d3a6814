#include "verify/run/run_stage.hpp"

#include <algorithm>

#include "verify/copy/sample_data.hpp"
#include "verify/run/driver_failures.hpp"
#include "verify/run/gpu_assignment.hpp"
#include "verify/target_architectures.hpp"

namespace cudahost {

SchedulerLimits RunStage::get_scheduler_limits() const {
  return {options_.job_count, list_gpu_slot_counts(settings_.gpu)};
}

bool RunStage::can_overlap(const RunPlan& plan) const {
  return options_.job_count > 1 && !find_reason_not_to_run(plan, settings_) &&
         choose_resource(plan) != TaskResource::machine;
}

TaskResource RunStage::choose_resource(const RunPlan& plan) const {
  if (find_reason_not_to_run(plan, settings_)) return TaskResource::job;
  if (options_.is_serial || plan.needs_exclusive_gpu) return TaskResource::machine;
  return settings_.gpu ? TaskResource::gpu_slot : TaskResource::job;
}

void RunStage::sort_by_run_time(BuiltSamples& samples) const {
  std::ranges::stable_sort(samples, std::greater(), [&](const BuiltSample& sample) {
    return std::pair(durations_.get_run_seconds(sample.result.name), sample.run_plan.runs.size());
  });
}

Task RunStage::plan_run(RunnableSample runnable) const {
  const bool has_program = !runnable.sample.program.empty();
  const TaskResource resource = has_program ? choose_resource(runnable.sample.run_plan) : TaskResource::job;
  auto run = [this, runnable = std::move(runnable)](const TaskContext& context) mutable {
    BuiltSample& sample = runnable.sample;
    if (sample.program.empty()) {
      results_.add_result(std::move(sample.result));
      return TaskGraph();
    }
    if (const auto reason = find_reason_not_to_run(sample.run_plan, settings_)) {
      report_outcome(std::move(sample.result), *reason);
      return TaskGraph();
    }
    RunOutcome outcome = run_in_place(runnable, false, context);
    return conclude_run(std::move(runnable), std::move(outcome), context.has_overlapped());
  };
  return {.action = std::move(run), .resource = resource};
}

RunOutcome RunStage::run_program(const std::string& sample_name, const fs::path& program,
                                 const fs::path& working_directory, const RunPlan& plan,
                                 const TaskContext& context) const {
  Command command{program, {}, settings_.environment, working_directory};
  if (settings_.gpu) command.environment = assign_gpu(settings_.environment, *settings_.gpu, context.gpu_index);
  const double start_seconds = results_.get_elapsed_seconds();
  RunOutcome outcome = execute_run_plan(std::move(command), plan, settings_);
  const bool is_alone = context.resource == TaskResource::machine;
  results_.add_span({sample_name, is_alone ? Activity::run_alone : Activity::run, start_seconds,
                     results_.get_elapsed_seconds(), outcome.verdict == TestStatus::failed});
  return outcome;
}

TaskGraph RunStage::conclude_run(RunnableSample runnable, RunOutcome outcome, bool has_overlapped) const {
  // A program also waives its test, or finds no device, when others hold the device's memory.
  if (!has_overlapped || outcome.verdict < TestStatus::waived) {
    report_outcome(std::move(runnable.sample.result), outcome);
    return {};
  }
  outcome.log = truncate_middle(outcome.log, 4096);
  auto run_alone = [this, runnable = std::move(runnable),
                    first = std::move(outcome)](const TaskContext& context) mutable {
    const RunOutcome final_outcome = rerun_alone(runnable, first, context);
    report_outcome(std::move(runnable.sample.result), final_outcome);
    return TaskGraph();
  };
  return {Task{.action = std::move(run_alone), .resource = TaskResource::machine}};
}

RunOutcome RunStage::rerun_alone(RunnableSample& runnable, const RunOutcome& first, const TaskContext& context) const {
  constexpr int kConfirmingRunCount = 10;
  RunOutcome outcome = run_in_place(runnable, true, context);
  if (outcome.verdict == first.verdict) return outcome;
  SampleResult& result = runnable.sample.result;
  result.concurrent_result = fmt::format("{}: {}", to_string(first.verdict), first.detail);
  result.log += fmt::format("{}That run had other work beside it. The next one is alone.\n", first.log);
  if (first.verdict != TestStatus::failed || first.cause == FailureCause::contention) return outcome;

  if (first.cause == FailureCause::program_fault && !runnable.shares_files) {
    outcome.verdict = TestStatus::failed;
    outcome.detail = first.detail +
                     R"(; it failed only beside other work, which suggests a race; if it must run alone, )"
                     R"(set "exclusive_gpu" in its sample.json)";
    return outcome;
  }
  // One pass does not distinguish a conflict with other work from an intermittent failure.
  int run_count = 1;
  for (double seconds = outcome.seconds;
       run_count < kConfirmingRunCount && seconds < static_cast<double>(settings_.timeout.count()); ++run_count) {
    outcome = run_in_place(runnable, true, context);
    seconds += outcome.seconds;
    if (outcome.verdict != TestStatus::failed) continue;
    outcome.detail += fmt::format("; the failure is intermittent, and came in run {} of those alone", run_count + 1);
    return outcome;
  }
  outcome.log += fmt::format("Runs alone: {}, of which none failed.\n", run_count);
  return outcome;
}

void RunStage::complete_report(Report& report, const Machine& machine, const Version& cuda, bool uses_opencl) {
  report.gpu = options_.gpu;
  report.samples = results_.take_results();
  report.timeline = results_.take_timeline();
  append(report.notes, results_.take_notes());
  durations_.save_samples(report.samples);
  if (!options_.driver_error.empty()) report.samples.push_back(make_cuda_driver_failure(options_.driver_error));
  if (auto failure = uses_opencl ? find_opencl_driver_failure(machine) : std::nullopt) {
    report.samples.push_back(std::move(*failure));
  }
  if (!options_.gpu) return;
  const std::string ptx_note = explain_unusable_ptx(report.architectures, cuda, *options_.gpu);
  if (!ptx_note.empty()) report.notes.push_back(ptx_note);
}

RunOutcome RunStage::run_in_place(const RunnableSample& runnable, bool is_rerun, const TaskContext& context) const {
  const auto bundle_lock =
      runnable.data_mutex ? std::unique_lock(*runnable.data_mutex) : std::unique_lock<std::mutex>();
  if (runnable.prepare_directory) runnable.prepare_directory(is_rerun);
  const BuiltSample& sample = runnable.sample;
  const auto data_lock =
      sample.data_owner ? settings_.sample_data->provide_for_run(sample) : std::unique_lock<std::mutex>();
  return run_program(sample.result.name, sample.program, sample.program.parent_path(), sample.run_plan, context);
}

void RunStage::report_outcome(SampleResult result, const RunOutcome& outcome) const {
  result.verdict = outcome.verdict;
  result.detail = outcome.detail;
  if (outcome.verdict == TestStatus::failed) result.failed_step = "run";
  result.log += outcome.log;
  result.run_seconds = outcome.seconds;
  result.cpu_reference_ms = outcome.cpu_reference_ms;
  results_.add_result(std::move(result));
}

}  // namespace cudahost
