#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/path.hpp"

// What CMake recorded when it configured a build directory.
namespace cudahost {

bool is_cmake_build_directory(const fs::path& directory);

// The entries of a CMakeCache.txt.
class CMakeCache {
 public:
  explicit CMakeCache(const fs::path& build_directory);

  [[nodiscard]] const fs::path& get_file() const { return file_; }
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] bool contains(std::string_view name) const { return entries_.contains(name); }
  // Empty if there is no such entry.
  [[nodiscard]] std::string get(std::string_view name) const;
  // Whether the find command that sets `name` succeeded; empty if it never ran.
  [[nodiscard]] std::optional<bool> was_found(std::string_view name) const;
  [[nodiscard]] bool uses_visual_studio() const { return get("CMAKE_GENERATOR").starts_with("Visual Studio"); }

 private:
  fs::path file_;
  std::map<std::string, std::string, std::less<>> entries_;
};

struct CMakeCompiler {
  fs::path path;
  std::string id;          // CMAKE_<LANG>_COMPILER_ID
  fs::path host_compiler;  // for CUDA; empty if nvcc uses its default
  Paths implicit_link_directories;
};

// From CMake<LANG>Compiler.cmake of the newest CMake that configured the directory; empty if it detected no compiler.
// Only that file records a host compiler that came from CUDAHOSTCXX: the cache and the File API do not.
std::optional<CMakeCompiler> read_detected_compiler(const fs::path& build_directory, const std::string& language);

}  // namespace cudahost
