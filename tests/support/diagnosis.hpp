#pragma once

#include <string>
#include <vector>

#include "platform/process.hpp"

namespace cudahost::tests {

// The parsed --json document of `explain` or `doctor`.
struct Diagnosis {
  explicit Diagnosis(const ProcessResult& process_result);

  int status;
  std::string text;
  Strings codes;
  std::vector<Strings> commands;  // of the first finding's fixes, without a leading "cudahost"

  // The first of `commands`, with `build` substituted for the placeholder of the user's build command.
  [[nodiscard]] Strings command_for(const Strings& build = {}) const;
};

}  // namespace cudahost::tests
