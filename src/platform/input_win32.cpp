#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include "platform/input.hpp"

namespace cudahost {

void read_standard_input_as_bytes() { static_cast<void>(_setmode(_fileno(stdin), _O_BINARY)); }

bool is_stdin_terminal() {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), &mode) != 0;
}

}  // namespace cudahost
