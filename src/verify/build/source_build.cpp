#include "verify/build/source_build.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/option_values.hpp"
#include "platform/file_writing.hpp"
#include "platform/files.hpp"
#include "verify/build/source_commands.hpp"
#include "verify/copy/copy_policy.hpp"
#include "verify/find/source_file.hpp"

namespace cudahost {
namespace {

// nvcc passes paths to a shell, so any other name than a plain one becomes a slug, made unique by `source_index`.
fs::path get_object_path(const Machine& machine, const SourceBuild& build, size_t source_index) {
  const std::string name = build.project->sources[source_index].string();
  const std::string slug = make_slug(name);
  const bool is_plain = slug == replace_all(name, "_", "-");
  const std::string stem = is_plain ? name : fmt::format("{}-{}", slug, source_index);
  return build.directory / (stem + (machine.windows ? ".obj" : ".o"));
}

CommandResult run_build_step(const BuildStep& step, BuildCache* cache) {
  CommandResult result = cache != nullptr ? cache->restore_or_run(step) : step.run_uncached();
  if (result.succeeded() && !is_file(step.output)) {
    result.process_result = {1, fmt::format("{}error: it reported success and wrote no {}",
                                            result.process_result.output, step.output.filename())};
  }
  return result;
}

fs::path choose_program_path(const Machine& machine, const SourceBuild& build, const std::string& program_name) {
  const std::string file_name = machine.get_program_name(program_name);
  const auto is_in_directory_of_that_name = [&](const fs::path& file) {
    return file.has_parent_path() && *file.begin() == file_name;
  };
  const bool has_conflict = std::ranges::any_of(*build.project->data_files, is_in_directory_of_that_name);
  return build.directory / (has_conflict ? file_name + ".out" : file_name);
}

void link_program(const SourceBuildSettings& settings, const SourceBuild& build, BuiltSample& sample) {
  const Project& project = *build.project;
  const bool has_own_ccbin =
      !find_option_values(collect_user_nvcc_flags(settings, project), {"-ccbin", "--compiler-bindir"}).empty();
  sample.nvcc_calls.push_back({project.name, settings.invocation.toolchain.toolkit.version});
  Paths objects;
  for (const fs::path& source : project.sources) {
    objects.push_back(get_object_path(settings.machine, build, objects.size()));
    sample.objects.push_back({source.generic_string(),
                              describe_object_file(read_object_file(ByteRange(objects.back()))),
                              !is_cuda_source(source) || !has_own_ccbin});
  }
  // The sample's own name may not be safe for a shell.
  const fs::path output = build.directory / settings.machine.get_program_name("cudahost-program");
  const BuildStep step = make_link_step(settings, project, objects, output);
  if (!sample.record_command("link", run_build_step(step, settings.cache))) return;

  const std::string program_name = fs::path(project.name).filename().string();
  sample.program = choose_program_path(settings.machine, build, program_name);
  sample.run_plan = project.get_run_plan(program_name);
  rename_path(output, sample.program);
  sample.data_owner = std::make_shared<const Project>(project);
  sample.source_directory = project.directory;
  sample.named_paths = read_named_paths(project);
}

}  // namespace

CommandResult compile_sample_file(const SourceBuildSettings& settings, const SourceBuild& build, size_t file_index) {
  const Project& project = *build.project;
  ensure_directory(build.directory);
  if (file_index < project.sources.size()) {
    const fs::path object = get_object_path(settings.machine, build, file_index);
    return run_build_step(make_compile_step(settings, project, project.sources[file_index], object), settings.cache);
  }
  const fs::path& source = project.modules.at(file_index - project.sources.size());
  const fs::path fatbin = build.directory / (source.stem().string() + ".fatbin");
  return run_build_step(make_module_step(settings, project, source, fatbin), settings.cache);
}

BuiltSample link_sample(const SourceBuildSettings& settings, const SourceBuild& build,
                        const std::vector<CommandResult>& compiles) {
  BuiltSample sample = make_project_sample(*build.project);
  sample.result.cached = std::ranges::all_of(compiles, &CommandResult::cached);
  for (const CommandResult& compile : compiles) {
    if (!sample.record_command("compile", compile)) break;
  }
  try {
    if (sample.result.failed_step.empty()) link_program(settings, build, sample);
  } catch (const Error& error) {
    sample.mark_failed("build", error.what());
  }
  sample.locate_error(build.project->directory);
  return sample;
}

}  // namespace cudahost
