#include "support/test_directory.hpp"

#include "platform/files.hpp"

namespace cudahost::tests {

Snapshot take_snapshot(const fs::path& directory) {
  Snapshot files;
  if (!directory_exists(directory)) return files;
  for (const fs::path& path : fs::recursive_directory_iterator(directory)) {
    files[path.lexically_relative(directory).generic_string()] = is_file(path) ? read_file(path) : "(directory)";
  }
  return files;
}

std::string TestDirectory::read(const fs::path& name) const { return read_file(path(name)); }

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the directory
fs::path TestDirectory::write(const fs::path& name, std::string_view bytes) {
  write_file(path(name), bytes);
  return path(name);
}

fs::path TestDirectory::write_script(const fs::path& name, std::string_view body) {
  fs::permissions(write(name, fmt::format("#!/bin/sh\n{}\n", body)), fs::perms::owner_exec, fs::perm_options::add);
  return path(name);
}

}  // namespace cudahost::tests
