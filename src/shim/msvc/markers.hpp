#pragma once

#include <string>
#include <string_view>

#include "base/path.hpp"

namespace cudahost {

struct MarkerOptions {
  // cudafe++ leaves the templates of Visual Studio's headers alone and keeps quiet about them. It finds them by way of
  // -ccbin, which now leads to the shim, so those in this directory, and the SDK's, are marked for it.
  fs::path toolset;
  // Gives clang's markers the form of cl.exe's: #line, with a full path. cudafe++ passes on a header's path but not
  // that it is a system header, so those get forward slashes, and the user's files get backslashes.
  bool from_clang = false;
};

// Rewrites the line markers of preprocessed text for nvcc and its front end.
std::string translate_markers(std::string_view preprocessed, const MarkerOptions& options);

}  // namespace cudahost
