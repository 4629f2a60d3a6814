#pragma once

namespace cudahost {

// Loads a system library, which then stays loaded, and finds a function in it. Null when either is missing.
void* find_library_function(const char* library, const char* function);

// Calls a function of CUDA's driver or OpenCL's loader. Returns true if it exists and returns 0, their success code.
template <typename... Arguments>
bool call_library(const char* library, const char* name, Arguments... arguments) {
  void* function = find_library_function(library, name);
  return function != nullptr && reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

}  // namespace cudahost
