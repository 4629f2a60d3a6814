#pragma once

#include "binary/cuda_object.hpp"
#include "verify/command_result.hpp"
#include "verify/find/project.hpp"
#include "verify/report.hpp"

namespace cudahost {

struct BuiltObject {
  std::string source;  // as reports name it
  CudaObject content;
  bool is_host_recorded = false;  // the call of the host is known, so the object needs no signature
};
using BuiltObjects = std::vector<BuiltObject>;

struct NvccCall {
  std::string source;
  Version toolkit;
};

// What the build stage returns, and what the inspect and run stages take.
struct BuiltSample {
  SampleResult result;
  fs::path program;  // empty if there is nothing to run; it runs in its own directory
  RunPlan run_plan;
  BuiltObjects objects;      // those that the toolchain must have produced
  BuiltObjects cxx_objects;  // those of a build system's C and C++ files, with --also-cxx
  std::vector<NvccCall> nvcc_calls;
  std::shared_ptr<const Project> data_owner;  // set if that project's data files belong beside the program
  fs::path source_directory;                  // the project's directory, or its copy
  Paths named_paths;                          // the "files" of its sample.json

  // Also drops the program.
  void mark_failed(std::string step, std::string cause);
  // Logs a build command. If it failed, fails the sample at `step` and returns false.
  bool record_command(const std::string& step, const CommandResult& command);
  // Sets `result.file` and `result.line` from the first error, whose path may be relative to `directory`.
  void locate_error(const fs::path& directory);
};
using BuiltSamples = std::vector<BuiltSample>;

// By the directory of each program.
std::map<fs::path, size_t> count_programs_by_directory(const BuiltSamples& samples);

// The sample that represents `project` itself, with no verdict yet.
BuiltSample make_project_sample(const Project& project);

// A sample for each of `projects`, skipped for its `skip_reason`.
BuiltSamples make_skipped_samples(const Projects& projects);

}  // namespace cudahost
