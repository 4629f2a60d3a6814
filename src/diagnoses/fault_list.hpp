#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "diagnoses/build_info.hpp"

namespace cudahost {

enum class Severity : std::uint8_t { error, warning };

struct Fault {
  Severity severity;
  std::string description;  // builds whose faults have the same code and description share one finding
  BuildInfo build_info;
};

// The output of a record's `check` for one build.
class FaultList {
 public:
  explicit FaultList(BuildInfo build_info) : build_info_(std::move(build_info)) {}

  // These return the new fault's copy of the build's BuildInfo, in which the check can pass details to `advise`.
  BuildInfo& add(Severity severity, std::string description) {
    faults_.push_back({severity, std::move(description), build_info_});
    return faults_.back().build_info;
  }
  BuildInfo& add_error(std::string description) { return add(Severity::error, std::move(description)); }
  BuildInfo& add_warning(std::string description) { return add(Severity::warning, std::move(description)); }

  [[nodiscard]] const std::vector<Fault>& get_faults() const { return faults_; }

 private:
  BuildInfo build_info_;
  std::vector<Fault> faults_;
};

}  // namespace cudahost
