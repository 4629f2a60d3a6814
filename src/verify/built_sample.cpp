#include "verify/built_sample.hpp"

#include "platform/files.hpp"
#include "verify/tool_output.hpp"

namespace cudahost {

void BuiltSample::mark_failed(std::string step, std::string cause) {
  result.mark_failed(std::move(step), std::move(cause));
  program.clear();
}

bool BuiltSample::record_command(const std::string& step, const CommandResult& command) {
  result.log += command.format_transcript();
  result.build_seconds += command.seconds;
  if (!command.succeeded()) mark_failed(step, command.format_failure());
  return command.succeeded();
}

void BuiltSample::locate_error(const fs::path& directory) {
  if (result.failed_step.empty()) return;
  const auto location = parse_error_location(replace_all(result.detail, "CMake Error at ", ""));
  if (!location || !is_file(directory / location->file)) return;
  result.file = normalize_path(directory / location->file).string();
  result.line = location->line;
}

std::map<fs::path, size_t> count_programs_by_directory(const BuiltSamples& samples) {
  std::map<fs::path, size_t> program_counts;
  for (const BuiltSample& sample : samples) {
    if (!sample.program.empty()) ++program_counts[sample.program.parent_path()];
  }
  return program_counts;
}

BuiltSample make_project_sample(const Project& project) {
  return {{.id = {project.path}, .name = project.name, .description = project.description}};
}

BuiltSamples make_skipped_samples(const Projects& projects) {
  BuiltSamples samples;
  for (const Project& project : projects) {
    samples.emplace_back(make_project_sample(project)).result.mark_skipped(project.skip_reason);
  }
  return samples;
}

}  // namespace cudahost
