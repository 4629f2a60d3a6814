#pragma once

#include "cli/command.hpp"
#include "verify/sample_request.hpp"

namespace cudahost {

// The options that `verify` and `matrix` share.
struct SampleOptions : SampleRequest {
  // These options, then `others`.
  std::vector<Option> list_options(const std::vector<Option>& others);
};

// Prints progress to standard error.
ProgressCallbacks make_progress_printer();

}  // namespace cudahost
