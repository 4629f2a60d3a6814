#pragma once

namespace cudahost {

// Only src/platform tests this constant.
#ifdef _WIN32
inline constexpr bool kOnWindows = true;
#else
inline constexpr bool kOnWindows = false;
#endif

// The default of Machine::windows. Code that has a Machine reads that member instead.
constexpr bool runs_on_windows() { return kOnWindows; }

}  // namespace cudahost
