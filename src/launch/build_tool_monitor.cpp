#include "launch/build_tool_monitor.hpp"

#include <ranges>

#include "launch/build_tool_call.hpp"

namespace cudahost {
namespace {

bool is_descendant_process(ProcessId process_id) {
  // Windows reuses the ID of a parent that has ended, so the chain may be a cycle.
  for (std::set<ProcessId> visited; process_id != 0 && visited.insert(process_id).second;) {
    process_id = read_parent_process_id(process_id);
    if (process_id == get_own_process_id()) return true;
  }
  return false;
}

}  // namespace

std::vector<RunningBuild> BuildToolMonitor::take_new_builds(bool includes_older_processes) {
  const std::set<ProcessId> process_ids = list_process_ids();
  // A new process may get the ID of one that has ended.
  for (std::set<ProcessId>* known_ids : {&older_process_ids_, &reported_process_ids_})
    std::erase_if(*known_ids, [&](ProcessId process_id) { return !process_ids.contains(process_id); });

  std::vector<RunningBuild> builds;
  // Newest first, since those may end soonest.
  for (const ProcessId process_id : std::views::reverse(process_ids)) {
    if (!includes_older_processes && older_process_ids_.contains(process_id)) continue;
    if (reported_process_ids_.contains(process_id) || !is_build_tool(read_process_program(process_id))) continue;
    const bool is_descendant = is_descendant_process(process_id);
    const std::optional<Command> command = read_process_command(process_id);
    if (!command) continue;
    reported_process_ids_.insert(process_id);
    // To find a preset's directory, CMake is run, which is not for the processes of others to cause.
    const fs::path directory = find_directory_of_running_tool(*command, /*resolves_presets=*/is_descendant);
    if (!directory.empty()) builds.push_back({directory, command->environment, is_descendant});
  }
  return builds;
}

}  // namespace cudahost
