#pragma once

#include <chrono>

#include "platform/environment.hpp"
#include "verify/built_sample.hpp"
#include "verify/run/failure_cause.hpp"

namespace cudahost {

class SampleData;

struct RunSettings {
  bool windows = false;
  std::optional<Gpu> gpu;
  std::chrono::seconds timeout{};
  Environment environment;
  SampleData* sample_data = nullptr;  // null for a bundle, whose programs have their data
};

// The result of all the runs in one program's plan.
struct RunOutcome {
  TestStatus verdict = TestStatus::passed;
  std::string detail;
  std::string log;
  double seconds = 0;
  std::optional<double> cpu_reference_ms;
  FailureCause cause = FailureCause::unknown;  // of the run that gave the verdict
};

std::optional<RunOutcome> find_reason_not_to_run(const RunPlan& plan, const RunSettings& settings);

// Runs `command` with each argument list of `plan`, in order. The most severe verdict wins.
RunOutcome execute_run_plan(Command command, const RunPlan& plan, const RunSettings& settings);

}  // namespace cudahost
