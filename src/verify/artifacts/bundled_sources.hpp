#pragma once

#include <map>
#include <set>

#include "verify/built_sample.hpp"

namespace cudahost {

// What a set of sources says about other files. Each name is in lower case, and has no directory.
struct FileMentions {
  std::set<std::string> names;        // the words of the string literals
  std::set<std::string> suffixes;     // the ends of names that are composed at run time, as in "%s.cu"
  std::set<std::string> directories;  // the components of each literal that may be a path
  std::set<std::string> includes;
};

// The sources and build files of one program directory, relative to it.
struct SourceSelection {
  Paths kept;
  Paths omitted;
};

// Decides which sources and build files the programs of one build may open at run time.
class BundledSourceSelector {
 public:
  // `directory` is the copy of the directory that the programs of `samples` share.
  SourceSelection select_sources(const fs::path& directory, const std::vector<const BuiltSample*>& samples);

 private:
  const FileMentions& get_mentions(const BuiltSample& sample);

  std::map<fs::path, FileMentions> mentions_;  // by the directory of the sources
};

}  // namespace cudahost
