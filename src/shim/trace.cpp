#include "shim/trace.hpp"

#include <fstream>

#include "base/error.hpp"
#include "platform/files.hpp"
#include "platform/this_process.hpp"

namespace cudahost {

void trace(const Command& command) {
  const std::string destination = command.environment.get("CUDAHOST_TRACE");
  if (destination.empty() || destination == "0") return;
  const std::string line = "cudahost: " + command.line() + "\n";
  if (destination == "1") return print(stderr, line);
  std::ofstream file(fs::path{destination}, std::ios::app | std::ios::binary);
  file << line;
}

void require_compiler(const fs::path& compiler) {
  if (!is_file(compiler))
    throw_input_error("the chosen host compiler, {}, is gone: see `cudahost status`, and choose again", compiler);
}

}  // namespace cudahost
