#pragma once

#include <map>
#include <string_view>

#include "base/path.hpp"
#include "base/text.hpp"

namespace cudahost {

bool is_cuda_source(const fs::path& file);
// CUDA, C++ or C.
bool is_source(const fs::path& file);
bool is_header(const fs::path& file);

// What a source file's tokens show without preprocessing.
struct SourceTraits {
  bool defines_main = false;
  bool mentions_cuda = false;
  bool includes_cuda = false;  // a header of the toolkit
  bool can_waive = false;      // has NVIDIA's copyright notice, and names EXIT_WAIVED or its header
  Strings included_sources;    // the paths of the sources that it includes, as written
  Strings named_sources;       // the .cu files that its string literals name
  int estimated_cost = 0;      // grows with the headers that it includes
};

// The start of `file`, as UTF-8.
std::string read_source_text(const fs::path& file);
SourceTraits scan_source_text(std::string_view text);

// The sources that other files refer to.
class SourceReferences {
 public:
  // `paths` are as `referrer` writes them. One that does not exist beside it may be in any include directory.
  void add(const fs::path& referrer, const Strings& paths);
  [[nodiscard]] bool contains(const fs::path& source) const;

 private:
  // By file name: an absolute path, or a relative one that any path may end with.
  std::multimap<fs::path, fs::path> paths_;
};

}  // namespace cudahost
