#pragma once

#include <string>

#include "choice/entries.hpp"
#include "verify/reports/publish.hpp"
#include "verify/sample_request.hpp"

namespace cudahost {

// The options of `verify`, as the user gave them.
struct VerifyRequest {
  ToolchainRequest toolchain;
  SampleRequest samples;
  ReportFiles report_files;  // only checked to be writable
  std::string build_directory;
  std::string bundle_directory;
};

// Runs the bundle that the paths name; otherwise builds and runs the samples with the chosen toolchain.
Report verify_request(const VerifyRequest& request, const ProgressCallbacks& progress);

}  // namespace cudahost
