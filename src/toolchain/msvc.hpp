#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/path.hpp"
#include "base/version.hpp"
#include "toolchain/machine.hpp"

namespace cudahost {

enum class Target : std::uint8_t { x64, x86 };

// One of Microsoft's compiler toolsets.
struct Msvc {
  Version version;  // 14.44.35207; up to Visual Studio 2015, the version of Visual Studio, such as 12.0
  fs::path tools;   // the directory with bin, include and lib
  fs::path vs_instance;
  bool is_default = false;  // vcvarsall.bat selects this toolset by default

  // Up to Visual Studio 2015.
  [[nodiscard]] bool has_old_layout() const { return version < Version{14, 10}; }
  [[nodiscard]] int get_msc_ver() const;
  // The MSBuild toolset, such as v143.
  [[nodiscard]] std::string get_toolset_name() const;
  [[nodiscard]] std::optional<fs::path> find_compiler(Target target = Target::x64) const;
};

// The toolset that a cl.exe belongs to, from the shape of its directory.
std::optional<Msvc> find_owning_msvc(const fs::path& compiler);

// The toolset version of a cl.exe version: 19.44 gives 14.44, and 18.0 gives 12.0. Empty below 16.
inline Version convert_cl_version(int major, int minor) {
  return major < 16 ? Version() : Version{major - (major >= 19 ? 5 : 6), minor};
}

// What a developer prompt adds to PATH, INCLUDE and LIB.
struct BuildDirectories {
  Paths programs;
  Paths includes;
  Paths libraries;
};

BuildDirectories get_msvc_directories(const Msvc& msvc, Target target);
// Of the newest Windows SDK that suits the toolset.
BuildDirectories find_sdk_directories(const Machine& machine, const Msvc& msvc, Target target);

// Replaces any other toolset with `msvc`, and adds `sdk` unless the environment has an SDK already.
void enter_msvc(Environment& environment, const BuildDirectories& msvc, const BuildDirectories& sdk);

// The toolset that a developer prompt or MSBuild has set up.
std::optional<Msvc> find_active_msvc(const Environment& environment);

}  // namespace cudahost
