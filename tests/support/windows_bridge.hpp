#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/end_to_end.hpp"

namespace cudahost::tests {

// Runs plain nvcc.exe with -ccbin, in a scratch directory that holds the files of end_to_end/windows/bridge.
class BridgeTest : public WindowsTest {
 protected:
  void SetUp() override;

  // Selects the toolchain for the calls that follow.
  void choose(const std::string& host, const std::string& cuda = "13.0");
  // Removes one repair from the selected shim.
  void drop_repair(std::string_view name);

  [[nodiscard]] ProcessResult nvcc(const Strings& arguments) const;
  // Builds with warnings as errors and runs the program. If the build fails, returns the build's result.
  [[nodiscard]] ProcessResult build_and_run(Strings arguments) const;

  std::string nvcc_;
  std::string ccbin_;
};

// The whole list when CUDAHOST_TEST_EVERYTHING is set, else a cross-section.
template <typename Case>
std::vector<Case> select_cases(const std::vector<Case>& everything, const std::vector<Case>& cross_section) {
  return Environment::current().get("CUDAHOST_TEST_EVERYTHING").empty() ? cross_section : everything;
}

}  // namespace cudahost::tests
