#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>

#include "base/text.hpp"
#include "project/directives.hpp"
#include "project/unevaluated.hpp"

namespace cudahost {

// The options of a compile that decide which headers it reads.
struct IncludeSettings {
  Paths directories;
  Strings definitions;     // NAME or NAME=VALUE
  Strings forced_headers;  // of -include or /FI

  // Adds those among `flags`, and in the files of options that they name. Relative paths start at `directory`.
  void add_flags(const Strings& flags, const fs::path& directory);

  auto operator<=>(const IncludeSettings& other) const = default;
};
using SourceGroups = std::map<IncludeSettings, std::set<fs::path>>;

// The libraries that some sources use, themselves or through their headers.
struct SourceIncludes {
  bool includes_cccl = false;
  bool includes_opencl = false;
  bool links_opencl = false;                      // through #pragma comment(lib)
  std::vector<UnevaluatedConstruct> unevaluated;  // what may hide a further use
};

// Follows the #include lines of sources that are compiled for Windows. It reads each file once.
class IncludeScanner {
 public:
  enum class Language : std::uint8_t { cxx, cuda };
  // Empty for a file that cannot be read, or is too large.
  using DirectivesByFile = std::map<fs::path, std::optional<std::vector<Directive>>>;

  const SourceIncludes& scan_sources(const SourceGroups& groups, Language language);

 private:
  DirectivesByFile directives_;
  std::map<std::pair<SourceGroups, Language>, SourceIncludes> results_;
};

}  // namespace cudahost
