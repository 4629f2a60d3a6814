#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "shim/text/rewriter.hpp"
#include "shim/text/token_search.hpp"
#include "toolchain/gnu_incompatibilities.hpp"

namespace cudahost {

// A macro's definition inside a wrapped header. The previous definition is restored at the end of that header.
struct MacroOverride {
  std::string signature;  // the name, and the parameters if it has any
  std::string value;      // empty for undefined
};

// Wraps headers of the system or of the toolkit with #include_next.
struct HeaderWrapper {
  Strings headers;          // as #include spells them
  Strings trigger_strings;  // the probe adds each header of the C++ library that contains one of these
  Strings prerequisites;    // headers to include first, which are never wrapped themselves
  std::string prologue;     // precedes the overrides
  std::vector<MacroOverride> overrides;
  // For what no macro can change: each header of the C++ library that this alters is read from an edited copy.
  void (*edit)(const TokenList& tokens, Rewriter& rewriter) = nullptr;
  // The edit's postcondition. A compile that reads a construct which this still finds in the copy stops at its line.
  TokenIndices (*find_construct)(const TokenList& tokens) = nullptr;
  std::map<std::string, std::string> originals;  // the text of each header to edit, by name
  std::string copy_condition;                    // an #if expression, which an update of the library makes false
};

struct GnuRepair {
  std::string name;
  std::string reason;

  // A toolchain needs the repair when it has one of `incompatibilities`, `condition` is true, and the front end
  // mishandles `probe_source`. An empty `condition` or `probe_source` is not tested.
  std::vector<Incompatibility> incompatibilities;
  std::string condition;  // an #if expression on the host's macros
  std::string probe_source;
  bool is_cxx20 = false;      // the standard of `probe_source`; otherwise C++17
  std::string faulty_output;  // a substring of the front end's output that shows a fault for which it reports no error

  Strings preprocess_flags;
  Strings compile_flags;  // for the host's part of a .cu file, in front of the user's own
  Strings unless_given;   // any of these on the command line disables `compile_flags`
  std::string standard;   // for a .cu file with no -std
  int launcher_year = 0;  // the standard that a launcher gives nvcc where the command names none
  std::string prelude;    // read just before cuda_runtime.h
  std::vector<HeaderWrapper> header_wrappers;
  std::map<std::string, std::string> generated_headers;  // by name
};
using GnuRepairs = std::vector<GnuRepair>;

// Every repair except those that the make_*_repair functions create.
const GnuRepairs& get_gnu_repairs();

// `year` is nvcc's default, such as 17.
GnuRepair make_default_standard_repair(int year);
// `year` is the host's default, which the toolkit has.
GnuRepair make_host_standard_repair(int year);

// The builtins that the C++ library tests for.
struct LibraryBuiltins {
  Strings tested;
  Strings hidden;   // the host has them, and the toolkit's front end does not
  Strings headers;  // in which `hidden` is hidden
  Strings feature_headers;
};
GnuRepair make_builtins_repair(const LibraryBuiltins& builtins);
// Such a header defines the __cpp_lib macros, which must be the same as in a .cpp file, so nothing is hidden from it.
inline bool is_feature_header(std::string_view name) { return name == "version" || name == "bits/version.h"; }
inline constexpr const char* kLibraryConfig = "bits/c++config.h";

}  // namespace cudahost
