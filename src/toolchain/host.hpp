#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/path.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "platform/code_page.hpp"
#include "toolchain/msvc.hpp"
#include "toolchain/preprocessor.hpp"

namespace cudahost {

enum class HostKind : std::uint8_t { msvc, clang_cl, icx_cl, icl, gcc, clang, icpx, icpc, nvhpc };

// As --host spells it: "clang-cl", "g++".
std::string_view to_string(HostKind kind);
inline bool is_for_windows(HostKind kind) { return kind <= HostKind::icl; }
// Of the compiler's messages, and of the file names in its line markers and dependency lists.
inline TextEncoding get_output_encoding(HostKind kind) {
  return kind == HostKind::msvc || kind == HostKind::icl ? TextEncoding::system_code_page : TextEncoding::utf8;
}
inline bool is_clang_cl_based(HostKind kind) { return kind == HostKind::clang_cl || kind == HostKind::icx_cl; }

struct Host {
  HostKind kind = HostKind::gcc;
  Version version;
  fs::path compiler;
  Macros macros;             // the predefined macros that identify the compiler
  std::optional<Msvc> msvc;  // set when the host is MSVC itself
  Strings driver_flags;      // what every call of the compiler needs to find its C++ library
  std::string discovery_source;
  bool is_active = true;  // as its SearchLocation is; an inactive host is used only when it is named

  // Such as "clang-cl@22.1.0"; valid as --host.
  [[nodiscard]] std::string name() const;
};

Host make_msvc_host(const Msvc& msvc);

// "clang-cl@19", "g++-14", "icpx"; also the C drivers' names, such as "gcc-14" and "cl".
struct HostName {
  HostKind kind;
  Version version;  // empty for any

  // `windows` decides whether "icx" means icx-cl or icpx.
  static std::optional<HostName> parse(std::string_view text, bool windows = runs_on_windows());
  [[nodiscard]] bool matches(const Host& host) const { return host.kind == kind && host.version.starts_with(version); }
};

}  // namespace cudahost
