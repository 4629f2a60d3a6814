#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "choice/choice.hpp"
#include "project/cmake_cache.hpp"
#include "project/unevaluated.hpp"
#include "toolchain/inventory.hpp"

namespace cudahost {

class IncludeScanner;

// One way that nvcc will be called: a project's configuration, a CMake target, or a command typed in this shell.
// A member that cannot be determined without running the build system is empty.
struct Build {
  enum class Kind : std::uint8_t { shell, cmake, msbuild };

  Kind kind = Kind::shell;
  std::string name = "this shell";
  fs::path file;
  bool uses_cuda = true;
  Strings nvcc_flags;        // one may contain kUnknownValue
  std::string cuda_runtime;  // MT, MTd, MD or MDd
  std::string cxx_runtime;
  bool includes_cccl = false;
  std::vector<UnevaluatedConstruct> unevaluated;

  bool uses_opencl = false;
  std::optional<bool> has_opencl_header;
  std::optional<bool> has_opencl_library;

  // CMake only
  CMakeCompiler cuda_compiler;
  CMakeCompiler cxx_compiler;
  fs::path unusable_library;  // in the host's sysroot; CMake will pass it to a link by cxx_compiler

  // MSBuild only
  Version cuda;
  fs::path props;  // NVIDIA's, whether or not it exists
  fs::path toolkit_directory;
  std::string toolset;
  bool disables_cudahost = false;  // CudaHostEnabled is false, so no applied host replaces the toolset's
  std::optional<Msvc> msvc;        // empty if the toolset is not installed
};

// `path` is a .sln, .slnx or .vcxproj, a CMake build directory, or a directory that contains projects.
std::vector<Build> read_builds(const fs::path& path, Inventory& inventory);

std::vector<Build> read_cmake_builds(const fs::path& build_directory, const Machine& machine);
// `solution_directory` is empty if the project was not named by a solution.
std::vector<Build> read_vcxproj(const fs::path& file, const fs::path& solution_directory, Inventory& inventory,
                                IncludeScanner& scanner);
// The names of a .vcxproj's configurations, such as "Debug|x64", in the file's order.
Strings read_project_configurations(const fs::path& file);

// The toolkit, and each host in the order of nvcc's command line, that the build's own files name.
ChoiceEntry get_build_toolkit_entry(const Build& build);
ChoiceEntries get_build_host_entries(const Build& build);

// One line for each of the first few constructs that could not be evaluated in any of `builds`.
Strings describe_unevaluated_constructs(const std::vector<Build>& builds);

}  // namespace cudahost
