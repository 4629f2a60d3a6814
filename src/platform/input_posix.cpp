#include <unistd.h>

#include "platform/input.hpp"

namespace cudahost {

void read_standard_input_as_bytes() {}

bool is_stdin_terminal() { return isatty(STDIN_FILENO) != 0; }

}  // namespace cudahost
