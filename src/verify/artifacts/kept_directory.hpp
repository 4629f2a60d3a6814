#pragma once

#include <set>

#include "base/path.hpp"

namespace cudahost {

// An output directory that may also hold the user's files. Its record lists the files that cudahost put there, and only
// those that are unchanged since are replaced or removed.
class KeptDirectory {
 public:
  // `option_name` is the option that names `directory`, for error messages.
  KeptDirectory(fs::path directory, const char* option_name);

  [[nodiscard]] bool has_record() const;
  // Treats `file`, a relative path, as if the record listed it.
  void add_replaceable_file(const fs::path& file);
  // The same for each file that equals the one at its path in `staged`.
  void add_identical_files(const fs::path& staged);

  // Throws an Error if replace_files could not write one of `files`, which are relative to `staged`.
  void require_replaceable_files(const fs::path& staged, const Paths& files) const;
  // Moves the files of `staged` here. Returns the paths at which another file was left in place.
  [[nodiscard]] Paths replace_files(const fs::path& staged) const;

 private:
  [[nodiscard]] bool is_free_after_removal(const fs::path& file) const;
  [[noreturn]] void throw_foreign_file(const fs::path& path) const;

  fs::path directory_;
  const char* option_name_;
  std::set<fs::path> replaceable_files_;
};

// The files and links below `directory`, relative to it.
Paths list_relative_files(const fs::path& directory);

}  // namespace cudahost
