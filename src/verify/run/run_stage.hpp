#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "verify/recorded_durations.hpp"
#include "verify/result_collector.hpp"
#include "verify/run/run_sample.hpp"
#include "verify/scheduler.hpp"

namespace cudahost {

struct RunnableSample {
  BuiltSample sample;
  // Called before the program runs, if set. Before a rerun it undoes what the first run did.
  std::function<void(bool is_rerun)> prepare_directory;
  // Held from that call to the end of the run, if set.
  std::shared_ptr<std::mutex> data_mutex;
  bool shares_files = false;  // another program, or the rest of its build, may write the files that it reads
};

// The run stage. Programs run beside each other and beside builds. One that does not pass there is run again alone.
// Thread-safe.
class RunStage {
 public:
  RunStage(RunSettings settings, const VerifyOptions& options, ResultCollector& results)
      : settings_(std::move(settings)), options_(options), results_(results), durations_(options) {}

  [[nodiscard]] SchedulerLimits get_scheduler_limits() const;
  [[nodiscard]] const RecordedDurations& get_durations() const { return durations_; }
  // Whether a program with this plan is run, and may run beside other work.
  [[nodiscard]] bool can_overlap(const RunPlan& plan) const;
  [[nodiscard]] TaskResource choose_resource(const RunPlan& plan) const;

  // The longest first.
  void sort_by_run_time(BuiltSamples& samples) const;

  // A task that reports the sample's result, after running its program if it has one.
  [[nodiscard]] Task plan_run(RunnableSample runnable) const;

  // The two halves of that task, for a program that starts before its sample is complete.
  [[nodiscard]] RunOutcome run_program(const std::string& sample_name, const fs::path& program,
                                       const fs::path& working_directory, const RunPlan& plan,
                                       const TaskContext& context) const;
  [[nodiscard]] TaskGraph conclude_run(RunnableSample runnable, RunOutcome outcome, bool has_overlapped) const;

  // Moves the results into `report`, adds a failure for each broken driver, and records the durations.
  void complete_report(Report& report, const Machine& machine, const Version& cuda, bool uses_opencl);

 private:
  [[nodiscard]] RunOutcome run_in_place(const RunnableSample& runnable, bool is_rerun,
                                        const TaskContext& context) const;
  [[nodiscard]] RunOutcome rerun_alone(RunnableSample& runnable, const RunOutcome& first,
                                       const TaskContext& context) const;
  void report_outcome(SampleResult result, const RunOutcome& outcome) const;

  RunSettings settings_;
  const VerifyOptions& options_;
  ResultCollector& results_;
  RecordedDurations durations_;
};

}  // namespace cudahost
