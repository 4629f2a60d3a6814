#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "toolchain/host.hpp"

namespace cudahost {

// What one cl.exe of a shim reads from the file beside it. Only that same executable reads it, so it has no version.
struct MsvcShimSettings {
  HostKind kind = HostKind::msvc;
  Version version;
  fs::path compiler;
  Target target = Target::x64;
  bool pinned = false;
  fs::path msvc_compiler;  // empty when the toolset has none for this target
  BuildDirectories msvc;
  BuildDirectories sdk;
  Paths host_includes;  // the host's own headers and libraries
  Paths host_libraries;
  Strings repairs;
  fs::path front_headers;  // the directory of the repairs' headers, from the directory of this cl.exe

  [[nodiscard]] bool has_repair(std::string_view name) const { return std::ranges::contains(repairs, name); }

  static MsvcShimSettings parse(std::string_view text);
  [[nodiscard]] std::string text() const;
};

}  // namespace cudahost
