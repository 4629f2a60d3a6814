#pragma once

#include <string>
#include <string_view>

#include "base/path.hpp"
#include "base/text.hpp"

namespace cudahost {

struct CompileFlags {
  Strings flags;
  Strings unless_given;
};

// The content of a shim's settings file. The member names are its JSON keys.
struct GnuSettings {
  fs::path compiler;
  Strings driver_flags;  // for every call
  Strings first_flags;
  Strings last_flags;  // for preprocessing only
  std::string standard;
  std::vector<CompileFlags> compile_flags;
  Strings front_end_options;  // those by which nvcc tells its front end which compiler to emulate

  static GnuSettings parse(std::string_view text);
  [[nodiscard]] std::string serialize() const;
};

}  // namespace cudahost
