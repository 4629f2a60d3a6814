#pragma once

#include "cli/command.hpp"
#include "verify/reports/publish.hpp"

namespace cudahost {

// Where `verify`, `matrix` and `merge` send their reports.
struct ReportOptions {
  bool json = false;
  ReportFiles files;

  std::vector<Option> list_options();

  // Prints and writes the reports, also to GitHub Actions when running under it. Returns the exit status.
  [[nodiscard]] int publish(const std::string& command, const Reports& reports) const;
};

}  // namespace cudahost
