#include "launch/opencl_report.hpp"

#include <algorithm>

#include "launch/workspace.hpp"

namespace cudahost {

OpenClReport inspect_opencl(const std::string& cuda) {
  Workspace workspace;
  const OpenClSdk sdk = workspace.select_opencl(cuda);
  OpenClReport report{query_opencl()};
  report.chain = check_opencl_chain(workspace.inventory().machine(), sdk, report.runtime);
  report.is_working = std::ranges::all_of(report.chain, &OpenClLink::is_satisfied);
  return report;
}

}  // namespace cudahost
