#pragma once

#include <cstdint>
#include <mutex>
#include <set>
#include <string>

#include "verify/copy/sample_data.hpp"
#include "verify/copy/tree_copy_pool.hpp"

namespace cudahost {

// What decides which files are copied with a program.
struct ProgramSources {
  SampleData& sample_data;
  const TreeCopyPool& tree_copies;
  fs::path toolkit_include_directory;  // resolved
};

// Copies each program, with the files in its directory and its data, to STAGING/programs/NAME. Thread-safe.
class ProgramStore {
 public:
  enum class Objects : std::uint8_t { include, exclude };

  ProgramStore(const fs::path& staging_directory, Objects objects)
      : root_(staging_directory / "programs"), objects_(objects), data_copies_(staging_directory / "data") {}

  // Takes the samples of one build; those that share a directory share its copy. Separate builds never do, because
  // they may reuse a path. Returns the copy of each program, or an empty path for a sample that has none.
  Paths copy_programs(const BuiltSamples& samples, const ProgramSources& sources);

  // The links that were left out since the last call, because they lead out of the copy of a tree.
  Paths take_omitted_links();

  // Leaves only the programs' directories in the staging directory. Call it after the last copy_programs.
  void remove_shared_copies() const { fs::remove_all(root_.parent_path() / "data"); }

 private:
  fs::path reserve_directory(const std::string& sample_name);
  void copy_program_directory(const fs::path& source, const fs::path& destination, const ProgramSources& sources);

  fs::path root_;
  Objects objects_;
  SharedCopies data_copies_;
  std::mutex mutex_;
  std::set<std::string> reserved_names_;  // in lower case
  Paths omitted_links_;
};

}  // namespace cudahost
