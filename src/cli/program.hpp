#pragma once

namespace cudahost {

// The entry point, for both a command and a shim. Returns the exit status.
int run_program(int argc, char** argv);

}  // namespace cudahost
