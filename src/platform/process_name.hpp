#pragma once

#include <string>

#include "platform/process.hpp"

namespace cudahost {

// Like exec_process, with `name` as the command's argv[0]. On Windows argv[0] is always the program's path.
int exec_process_as(const Command& command, const std::string& name);

// The same for a caller that must go on afterwards. The command gets the signals that would end this process, and a
// signal that ends the command ends this process too. `poll` runs every `period`, and on Linux after each SIGCHLD.
int run_in_foreground(const Command& command, const std::string& name, const std::function<void()>& poll,
                      std::chrono::milliseconds period);

}  // namespace cudahost
