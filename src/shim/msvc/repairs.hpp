#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "toolchain/host.hpp"

namespace cudahost {

// A header that the preprocessor finds in front of the real one of that name.
struct FrontHeader {
  std::string name;
  std::string text;
};

// One thing that the shim does so that a clang-based host and nvcc understand each other.
struct ClRepair {
  std::string_view name;
  std::string_view reason;
  bool intel_only = false;
  Version host_before;     // applies to clang-cl older than this; empty for every clang-cl and icx-cl
  Version toolkit_before;  // likewise. The shim serves every toolkit, so with later ones it must find nothing to do
  Strings preprocess_flags;
  Strings compile_flags;
  std::vector<FrontHeader> headers;
  bool is_for_cpp_too = false;  // its headers also serve the C++ files that nvcc passes on
  std::string (*rewrite)(std::string_view generated) = nullptr;
  std::string_view only_after;  // when set, the rewrite waits until the host has failed with this message

  [[nodiscard]] bool applies_to(const Host& host) const;
  // The initials of its name, for the shim's directory.
  [[nodiscard]] std::string tag() const;
};

// In the order in which they rewrite.
const std::vector<ClRepair>& get_cl_repairs();

// Below the directory of the repairs' headers, those for a C++ file.
inline constexpr const char* kCppHeaderDirectory = "cpp";

// The repairs that are steps of the bridge rather than flags, headers or one rewrite.
inline constexpr std::string_view kDialect = "dialect";
inline constexpr std::string_view kBuiltins = "builtins";
inline constexpr std::string_view kGnuSyntax = "gnu-syntax";
inline constexpr std::string_view kFunctionNames = "function-names";
inline constexpr std::string_view kLayoutCheck = "layout-check";
inline constexpr std::string_view kHostIntrinsics = "host-intrinsics";
inline constexpr std::string_view kGnuAttributes = "gnu-attributes";
inline constexpr std::string_view kUnicodeLiterals = "unicode-literals";
inline constexpr std::string_view kKeptRegistration = "kept-registration";
inline constexpr std::string_view kSectionAttributes = "section-attributes";
inline constexpr std::string_view kLinkTimeOptimization = "link-time-optimization";

}  // namespace cudahost
