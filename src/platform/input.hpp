#pragma once

#include <cstdio>
#include <fstream>
#include <span>

#include "base/path.hpp"

namespace cudahost {

// Reads a file or standard input in blocks, for input that may not fit in memory.
class Input {
 public:
  Input();
  explicit Input(const fs::path& path);

  // Returns the number of bytes read, which is less than `buffer.size()` only at the end of the input.
  size_t read(std::span<char> buffer);

 private:
  fs::path path_;  // empty for standard input
  std::ifstream file_;
};

// Stops Windows from changing line ends in standard input, and from ending it at Ctrl-Z.
void read_standard_input_as_bytes();
bool is_stdin_terminal();

}  // namespace cudahost
