#include "verify/run/run_sample.hpp"

#include <algorithm>
#include <cmath>

namespace cudahost {
namespace {

constexpr int kWaivedStatus = 2;  // NVIDIA's EXIT_WAIVED
constexpr int kNoDeviceStatus = 77;

struct RunVerdict {
  TestStatus verdict = TestStatus::passed;
  std::string detail;
};

// The first line that contains one of the lower-case `keywords`, else the last line.
std::string find_relevant_line(std::string_view output, std::initializer_list<std::string_view> keywords) {
  const auto lines = split_lines(output);
  if (lines.empty()) return "it printed nothing";
  for (const std::string_view line : lines) {
    const std::string lower_line = to_lower_ascii(line);
    const auto is_in_line = [&](std::string_view keyword) { return lower_line.contains(keyword); };
    if (std::ranges::any_of(keywords, is_in_line)) return std::string(trim_whitespace(line));
  }
  return std::string(trim_whitespace(lines.back()));
}

std::string format_exit_status(int status, bool windows) {
  if (status < 0) return fmt::format("exit status 0x{:08X}", static_cast<unsigned>(status));
  if (!windows && status > 128 && status < 160) return fmt::format("signal {}", status - 128);
  return fmt::format("exit status {}", status);
}

std::optional<double> parse_cpu_reference_ms(std::string_view output) {
  const std::string number(extract_between(output, "cpu reference: ", " ms"));
  char* end = nullptr;
  const double milliseconds = std::strtod(number.c_str(), &end);
  if (number.empty() || *end != '\0' || !std::isfinite(milliseconds)) return std::nullopt;
  return milliseconds;
}

RunVerdict classify_run(const ProcessResult& process, const fs::path& program, const RunPlan& plan,
                        const RunSettings& settings) {
  if (process.timed_out) {
    return {TestStatus::failed, fmt::format("'{}' exceeded --timeout ({} s) and was terminated", program.filename(),
                                            settings.timeout.count())};
  }
  if (process.status == 0) return {};
  if (process.status == kWaivedStatus && plan.can_waive) {
    return {TestStatus::waived, find_relevant_line(process.output, {"waiv", "require"})};
  }
  if (process.status == kNoDeviceStatus && plan.runs_without_gpu) {
    const std::string reason = find_relevant_line(process.output, {});
    if (plan.uses_opencl) return {TestStatus::skipped, reason};
    if (!settings.gpu) return {TestStatus::not_run_on_gpu, reason};
    return {TestStatus::failed, "this machine has a GPU that the program could not use: " + reason};
  }
  if (process.status == kWaivedStatus && to_lower_ascii(process.output).contains("waiv")) {
    return {TestStatus::failed, fmt::format("exit status 2, and its manifest does not set \"can_waive\": {}",
                                            find_relevant_line(process.output, {"waiv"}))};
  }
  const std::string message = find_relevant_line(process.output, {"error", "fail", "assert", "exception"});
  return {TestStatus::failed, fmt::format("{}: {}", format_exit_status(process.status, settings.windows), message)};
}

}  // namespace

std::optional<RunOutcome> find_reason_not_to_run(const RunPlan& plan, const RunSettings& settings) {
  const std::optional<Gpu>& gpu = settings.gpu;
  const std::string mask = describe_device_mask(settings.environment);
  const std::string mask_remark = mask.empty() ? "" : fmt::format(" ({})", mask);
  if (!gpu && !plan.runs_without_gpu) return RunOutcome{TestStatus::not_run_on_gpu, "there is no GPU" + mask_remark};
  if (plan.runs.empty()) return RunOutcome{TestStatus::skipped, "it was built, and test_args.json says not to run it"};
  if (gpu && gpu->count < plan.min_gpu_count) {
    return RunOutcome{TestStatus::skipped, fmt::format("it was built, and needs {} GPUs where there are {}{}",
                                                       plan.min_gpu_count, gpu->count, mask_remark)};
  }
  return std::nullopt;
}

RunOutcome execute_run_plan(Command command, const RunPlan& plan, const RunSettings& settings) {
  RunOutcome outcome;
  for (const Strings& arguments : plan.runs) {
    command.arguments = arguments;
    const CommandResult run = run_command(command, TextEncoding::utf8, settings.timeout);
    outcome.log += run.format_transcript();
    outcome.seconds += run.seconds;
    if (!outcome.cpu_reference_ms) outcome.cpu_reference_ms = parse_cpu_reference_ms(run.process_result.output);
    RunVerdict current = classify_run(run.process_result, command.program, plan, settings);
    if (current.verdict <= outcome.verdict) continue;
    outcome.verdict = current.verdict;
    outcome.detail = std::move(current.detail);
    outcome.cause = classify_failure(run.process_result, settings.windows);
  }
  return outcome;
}

}  // namespace cudahost
