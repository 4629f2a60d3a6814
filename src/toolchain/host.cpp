#include "toolchain/host.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace cudahost {
namespace {

using Spelling = std::pair<std::string_view, HostKind>;

// A kind's first spelling is its name.
constexpr std::array<Spelling, 14> kSpellings{{{"msvc", HostKind::msvc},
                                               {"clang-cl", HostKind::clang_cl},
                                               {"icx-cl", HostKind::icx_cl},
                                               {"icl", HostKind::icl},
                                               {"g++", HostKind::gcc},
                                               {"clang++", HostKind::clang},
                                               {"icpx", HostKind::icpx},
                                               {"icpc", HostKind::icpc},
                                               {"nvc++", HostKind::nvhpc},
                                               {"cl", HostKind::msvc},
                                               {"gcc", HostKind::gcc},
                                               {"clang", HostKind::clang},
                                               {"icx", HostKind::icpx},
                                               {"icc", HostKind::icpc}}};

}  // namespace

std::string_view to_string(HostKind kind) { return std::ranges::find(kSpellings, kind, &Spelling::second)->first; }

std::string Host::name() const { return fmt::format("{}@{}", to_string(kind), version.text()); }

Host make_msvc_host(const Msvc& msvc) {
  const auto x64 = msvc.find_compiler();
  return {HostKind::msvc,
          msvc.version,
          x64 ? *x64 : msvc.find_compiler(Target::x86).value_or(""),
          {{"_WIN32", 1}, {"_WIN64", 1}, {"_MSC_VER", msvc.get_msc_ver()}},
          msvc};
}

std::optional<HostName> HostName::parse(std::string_view text, bool windows) {
  std::string name = to_lower_ascii(trim_whitespace(text));
  if (name.ends_with(".exe")) name.resize(name.size() - 4);
  for (const auto& [spelling, usual_kind] : kSpellings) {
    const HostKind kind = windows && spelling == "icx" ? HostKind::icx_cl : usual_kind;
    if (name == spelling) return HostName{kind, {}};
    if (!name.starts_with(spelling) || (name[spelling.size()] != '@' && name[spelling.size()] != '-')) continue;
    if (const auto version = Version::parse(name.substr(spelling.size() + 1))) return HostName{kind, *version};
  }
  return std::nullopt;
}

}  // namespace cudahost
