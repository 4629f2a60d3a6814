#include "toolchain/gnu_incompatibilities.hpp"

#include <array>

#include "platform/files.hpp"
#include "toolchain/header_checks.hpp"

namespace cudahost {
namespace {

struct MathConflict {
  Incompatibility incompatibility;
  const char* function;
  int first_glibc_minor;
};

constexpr std::array<MathConflict, 2> kMathConflicts{
    {{Incompatibility::sinpi_in_glibc, "sinpi", 41}, {Incompatibility::rsqrt_in_glibc, "rsqrt", 42}}};

// A header that NVIDIA or its user has fixed has an exception specification before the semicolon.
bool declares_without_noexcept(const Toolkit& toolkit, const char* function) {
  const auto header = read_file_if_present(toolkit.host_config.parent_path() / "math_functions.h");
  return header && header->contains(fmt::format(" {}(double x);", function));
}

// Turns `macros` into those of the GCC that ships libstdc++ `release`.
Macros make_gcc_macros(Macros macros, long long release) {
  std::erase_if(macros, [](const auto& macro) {
    return macro.first.starts_with("__clang") || macro.first.starts_with("__INTEL") ||
           macro.first.starts_with("__GRCO");
  });
  macros["__GNUC__"] = release;
  return macros;
}

}  // namespace

Incompatibilities find_incompatibilities(const Toolkit& toolkit, const Host& host) {
  Incompatibilities incompatibilities;
  if (const std::string error = check_host_config(toolkit, host.macros).error; !error.empty()) {
    incompatibilities[Incompatibility::compiler_version] = error;
  }
  const long long glibc_minor = get_macro_value(host.macros, "__GLIBC_MINOR__");
  for (const MathConflict& conflict : kMathConflicts) {
    if (glibc_minor < conflict.first_glibc_minor || !declares_without_noexcept(toolkit, conflict.function)) continue;
    incompatibilities[conflict.incompatibility] = fmt::format(
        "glibc 2.{} declares {} as noexcept, and CUDA's math header does not", glibc_minor, conflict.function);
  }
  const long long release = get_macro_value(host.macros, "_GLIBCXX_RELEASE");
  if (host.macros.contains("__clang__") && release > 0 &&
      !check_host_config(toolkit, make_gcc_macros(host.macros, release)).error.empty()) {
    incompatibilities[Incompatibility::library_version] =
        fmt::format("the compiler uses the libstdc++ of GCC {}, which host_config.h does not accept", release);
  }
  return incompatibilities;
}

}  // namespace cudahost
