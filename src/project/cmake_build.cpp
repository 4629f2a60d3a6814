#include <algorithm>
#include <ranges>

#include "base/error.hpp"
#include "base/quoting.hpp"
#include "platform/files.hpp"
#include "project/build.hpp"
#include "project/cmake_targets.hpp"
#include "project/nvcc_flags.hpp"
#include "project/source_includes.hpp"

namespace cudahost {
namespace {

// A failed configure step generates no build system, so only the cache has flags.
Strings get_cached_nvcc_flags(const CMakeCache& cache) {
  Strings flags = split_windows_arguments(cache.get("CMAKE_CUDA_FLAGS"));
  const std::string architectures = cache.get("CMAKE_CUDA_ARCHITECTURES");
  for (const std::string_view architecture : split(architectures, ";")) {
    const std::string_view number = architecture.substr(0, architecture.find('-'));
    if (Version::find_in(number).empty()) continue;
    flags.push_back(fmt::format("-gencode=arch=compute_{0},code=[{1}_{0},{2}_{0}]", number,
                                architecture.ends_with("-virtual") ? "compute" : "sm",
                                architecture.ends_with("-real") ? "sm" : "compute"));
  }
  return flags;
}

// A sysroot's libm.so is a linker script whose paths are relative to that sysroot, so another compiler cannot use it.
fs::path find_unusable_library(const CMakeCompiler& cuda, const CMakeCompiler& cxx) {
  for (const fs::path& directory : cuda.implicit_link_directories) {
    const fs::path library = directory / "libm.so";
    if (std::ranges::contains(cxx.implicit_link_directories, directory) || !is_file(library)) continue;
    const std::string script = read_file(library, 1024);
    const std::string_view member = extract_between(script, "GROUP ( ", " ");
    if (member.starts_with('/') && !is_file(member)) return library;
  }
  return {};
}

// The cache names the compiler even if CMake's detection of it failed.
CMakeCompiler read_configured_compiler(const CMakeCache& cache, const std::string& language) {
  CMakeCompiler compiler = read_detected_compiler(cache.get_file().parent_path(), language).value_or(CMakeCompiler());
  const std::string variable = fmt::format("CMAKE_{}_COMPILER", language);
  if (cache.was_found(variable) == true) compiler.path = cache.get(variable);
  if (compiler.host_compiler.empty())
    compiler.host_compiler = cache.get(fmt::format("CMAKE_{}_HOST_COMPILER", language));
  return compiler;
}

// What all the targets of the directory share.
Build read_directory_settings(const CMakeCache& cache) {
  Build build{.kind = Build::Kind::cmake, .name = cache.get_file().parent_path().string(), .file = cache.get_file()};
  build.cuda_compiler = read_configured_compiler(cache, "CUDA");
  build.cxx_compiler = read_configured_compiler(cache, "CXX");
  const bool enables_cuda = !build.cuda_compiler.id.empty() || cache.contains("CMAKE_CUDA_COMPILER") ||
                            cache.contains("CMAKE_CUDA_ARCHITECTURES");
  // clang compiles CUDA without a host compiler.
  build.uses_cuda = enables_cuda && build.cuda_compiler.id != "Clang";
  build.has_opencl_header = cache.was_found("OpenCL_INCLUDE_DIR");
  build.has_opencl_library = cache.was_found("OpenCL_LIBRARY");
  build.uses_opencl = build.has_opencl_header.has_value();
  return build;
}

Build make_target_build(Build build, const std::string& name, const CMakeTargetFlags& target,
                        const Strings& nvcc_flags) {
  build.name = "the target " + name;
  build.nvcc_flags = nvcc_flags;
  build.cuda_runtime = find_msvc_runtime(build.nvcc_flags);
  for (const Strings& flags : target.cxx_flag_lists) {
    const std::string runtime = find_msvc_runtime(flags);
    if (build.cxx_runtime.empty() || (!runtime.empty() && runtime != build.cuda_runtime)) build.cxx_runtime = runtime;
  }
  return build;
}

}  // namespace

std::vector<Build> read_cmake_builds(const fs::path& build_directory, const Machine& machine) {
  const CMakeCache cache(build_directory);
  if (cache.empty())
    throw_input_error("{} holds no setting: configure the directory again with `cmake --fresh`", cache.get_file());
  // This generator's directory has projects, which read_builds prefers, unless the configure step failed.
  if (cache.uses_visual_studio()) return {Build{.name = build_directory.string()}};

  Build common = read_directory_settings(cache);
  const auto targets = read_cmake_target_flags(build_directory);
  if (std::ranges::any_of(targets, [](const auto& target) { return !target.second.cxx_flag_lists.empty(); }))
    common.unusable_library = find_unusable_library(common.cuda_compiler, common.cxx_compiler);
  if (targets.empty()) common.nvcc_flags = get_cached_nvcc_flags(cache);

  std::vector<Build> builds;
  IncludeScanner scanner;
  for (const auto& [name, target] : targets) {
    const bool has_sources = !std::ranges::all_of(target.cuda_sources | std::views::values, std::ranges::empty);
    for (const auto& [flags, sources] : target.cuda_sources) {
      Build& build = builds.emplace_back(make_target_build(common, name, target, flags));
      // Only the check of cl.exe's preprocessor depends on the headers.
      if (!machine.windows) continue;
      const SourceIncludes& includes = scanner.scan_sources(sources, IncludeScanner::Language::cuda);
      build.includes_cccl = includes.includes_cccl;
      build.unevaluated = includes.unevaluated;
      if (!has_sources) build.unevaluated.push_back({build.file, 1, "the sources of " + build.name});
    }
  }
  if (targets.empty() && common.uses_cuda)
    common.unevaluated.push_back({common.file, 1, "the targets, as the directory has no Ninja file or Makefile"});
  if (builds.empty()) builds.push_back(common);
  return builds;
}

}  // namespace cudahost
