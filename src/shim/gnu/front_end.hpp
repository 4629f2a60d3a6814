#pragma once

#include <string>
#include <string_view>

#include "platform/file_writing.hpp"
#include "platform/process.hpp"
#include "shim/gnu/repairs.hpp"
#include "toolchain/toolchain.hpp"

namespace cudahost {

// Probes cudafe++, the parser that reads all of a .cu file's host code, in the host's dialect.
// A probe takes a few milliseconds, as it includes no header.
class FrontEnd {
 public:
  // Throws if the front end is missing or cannot parse a trivial file.
  FrontEnd(const Toolchain& toolchain, const Environment& environment);
  static fs::path get_program_path(const Toolkit& toolkit);
  // As nvcc derives them from the host's macros, with the newest standard that the toolkit has.
  static Strings get_dialect_options(const Toolchain& toolchain);

  // Parses `repair.probe_source`. False for C++20 code where the toolkit has no C++20.
  [[nodiscard]] bool mishandles_probe(const GnuRepair& repair) const;
  // Throws if the front end stops before the last name.
  [[nodiscard]] Strings filter_unknown_names(const Strings& builtins) const;

 private:
  [[nodiscard]] ProcessResult parse(std::string_view code, bool is_cxx20) const;

  TemporaryDirectory directory_;
  Command command_;
  Strings dialect_options_;
  bool has_cxx20_;
  std::string base_standard_;  // the option for all code that is not C++20
};

// The standard that nvcc passes to its front end when it gets `options`, such as 17; 0 if it rejects them.
// A dry run that fails without options is an error.
int query_front_end_standard(const Toolchain& toolchain, Strings options, Environment environment);

}  // namespace cudahost
