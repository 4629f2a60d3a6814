#include <dirent.h>
#include <unistd.h>

#include <memory>
#include <sstream>

#include "base/error.hpp"
#include "base/leading_integer.hpp"
#include "platform/files.hpp"
#include "platform/process_list.hpp"
#include "platform/system_calls_posix.hpp"

namespace cudahost {
namespace {

std::string read_process_file(ProcessId process_id, const char* name) {
  try {
    return read_file(fmt::format("/proc/{}/{}", process_id, name));
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

std::set<ProcessId> list_process_ids() {
  std::set<ProcessId> process_ids;
  const std::unique_ptr<DIR, int (*)(DIR*)> directory(opendir("/proc"), closedir);
  while (const dirent* entry = directory ? readdir(directory.get()) : nullptr) {
    if (const auto process_id = parse_leading_integer<ProcessId>(entry->d_name)) process_ids.insert(process_id);
  }
  return process_ids;
}

ProcessId get_own_process_id() { return getpid(); }

ProcessId read_parent_process_id(ProcessId process_id) {
  const std::string status = read_process_file(process_id, "status");
  return parse_leading_integer<ProcessId>(extract_between(status, "\nPPid:\t", "\n"));
}

fs::path read_process_program(ProcessId process_id) { return read_process_link(process_id, "exe"); }

std::optional<Command> read_process_command(ProcessId process_id) {
  Command command{read_process_program(process_id), {}, {}, read_process_link(process_id, "cwd")};
  command.environment = Environment::parse_block(read_process_file(process_id, "environ"));
  // Last, so that it is empty if the process ended during another read.
  std::istringstream command_line(read_process_file(process_id, "cmdline"));
  for (std::string argument; std::getline(command_line, argument, '\0');) command.arguments.push_back(argument);
  if (command.arguments.empty() || command.directory.empty()) return std::nullopt;
  command.arguments.erase(command.arguments.begin());
  return command;
}

}  // namespace cudahost
