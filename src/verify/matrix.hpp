#pragma once

#include <string>

#include "verify/reports/publish.hpp"
#include "verify/sample_request.hpp"

namespace cudahost {

// The options of `matrix`, as the user gave them.
struct MatrixRequest {
  // Each element is a path or a comma-separated list of names. An empty list means all that are installed.
  Strings toolkits;
  Strings hosts;
  SampleRequest samples;
  ReportFiles report_files;  // only checked to be writable
  unsigned shard_count = 1;  // for make_github_matrix
};

// Verifies every toolkit with every host. The report of a broken toolchain has no samples.
Reports verify_matrix(const MatrixRequest& request, const ProgressCallbacks& progress);

// The `strategy.matrix` of a GitHub job, without the broken toolchains. Builds no sample.
std::string make_github_matrix(const MatrixRequest& request, const ProgressCallbacks& progress);

}  // namespace cudahost
