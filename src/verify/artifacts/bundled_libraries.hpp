#pragma once

#include "platform/environment.hpp"

namespace cudahost {

// Where the loader finds a program's shared libraries.
struct LibrarySearch {
  bool windows = false;
  Environment environment;    // for ldd, on Linux
  Paths runtime_directories;  // searched after the program's own directory, on Windows
};

// The libraries that `program` loads, except those of the system and the driver, which each machine supplies.
// A library that is not found is a bare file name.
Paths find_libraries_to_bundle(const fs::path& program, const LibrarySearch& search);

}  // namespace cudahost
