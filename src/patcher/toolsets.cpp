#include "patcher/toolsets.hpp"

#include "patcher/msbuild_text.hpp"

namespace cudahost {
namespace {

std::string format_equals_any(std::string_view expression, const Strings& values) {
  Strings comparisons;
  for (const std::string& value : values)
    comparisons.push_back(fmt::format("'{}' == '{}'", expression, escape_msbuild_literal(value)));
  return "(" + join_strings(comparisons, " or ") + ")";
}

// The values of LLVMInstallDir that select this clang-cl.
Strings get_llvm_roots(const Host& host) {
  const fs::path root = host.compiler.parent_path().parent_path();
  const auto to_backslashes = [](const fs::path& path) { return replace_all(path.string(), "/", "\\"); };
  // Visual Studio bundles a 32-bit and a 64-bit build of one release, which an empty value also selects.
  if (to_lower_ascii(to_backslashes(root)).ends_with(R"(\vc\tools\llvm\x64)"))
    return {to_backslashes(root), to_backslashes(root.parent_path()), ""};
  return {to_backslashes(root)};
}

}  // namespace

Strings get_toolset_names(const Host& host) {
  const int major = host.version[0];
  if (host.kind == HostKind::clang_cl) return {"ClangCL"};
  if (host.kind == HostKind::icx_cl) {
    return {fmt::format("Intel C++ Compiler {}", major), fmt::format("Intel(R) oneAPI DPC++ Compiler {}", major),
            "Intel(R) oneAPI DPC++ Compiler"};
  }
  if (host.kind != HostKind::icl) return {};
  if (major > 2020) return {"Intel C++ Compiler 19.2"};
  // Release 13.1 kept the name of 13.0.
  return {
      fmt::format("Intel C++ Compiler {}{}.{}", major <= 15 ? "XE " : "", major, major == 13 ? 0 : host.version[1])};
}

std::string format_toolset_condition(const Host& host) {
  std::string toolset = format_equals_any("$(PlatformToolset)", get_toolset_names(host));
  if (host.kind != HostKind::clang_cl) return toolset;
  return toolset + " and " +
         format_equals_any(R"($(LLVMInstallDir.Replace(`/`, `\`).TrimEnd(`\`)))", get_llvm_roots(host));
}

std::string format_msvc_condition() {
  return "'$(PlatformToolset)' != 'ClangCL' and '$(PlatformToolset.ToLowerInvariant().StartsWith(`intel`))' != 'true'";
}

}  // namespace cudahost
