#pragma once

#include <cstdio>
#include <string_view>

#include "base/path.hpp"
#include "base/text.hpp"

namespace cudahost {

fs::path get_executable_path();

// As UTF-8, without the program's name.
Strings get_program_arguments(int count, char** values);

// Sets an environment variable of this process, for a loaded library to read.
void set_process_variable(const char* name, const char* value);

bool is_terminal(std::FILE* stream);
// Whether `stream` is a terminal that supports color codes, and NO_COLOR is not set.
bool supports_color(std::FILE* stream);

// Writes `text` unchanged, or as UTF-16 to a Windows console.
void print(std::FILE* stream, std::string_view text);

}  // namespace cudahost
