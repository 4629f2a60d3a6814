#pragma once

#include <map>
#include <string>

#include "shim/gnu/repairs.hpp"

namespace cudahost {

inline constexpr const char* kOverlayPrelude = "cudahost/prelude.h";

// The files of an include directory that is searched before the system's, by the names that #include gives them.
std::map<std::string, std::string> make_overlay_headers(const GnuRepairs& repairs);

}  // namespace cudahost
