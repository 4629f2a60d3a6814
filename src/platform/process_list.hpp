#pragma once

#include <optional>
#include <set>

#include "platform/process.hpp"

// The machine's running processes. Each result is empty or 0 for a process that has ended or is another user's.
namespace cudahost {

using ProcessId = int;

std::set<ProcessId> list_process_ids();
ProcessId get_own_process_id();
ProcessId read_parent_process_id(ProcessId process_id);
fs::path read_process_program(ProcessId process_id);
// With the environment that the process started with, and its present working directory.
std::optional<Command> read_process_command(ProcessId process_id);

}  // namespace cudahost
