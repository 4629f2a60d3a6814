#pragma once

#include <cstdint>
#include <string_view>

#include "base/path.hpp"

namespace cudahost {

// Also creates missing directories. Not atomic: a crash may leave a partial file.
void write_file(const fs::path& path, std::string_view bytes);
void ensure_directory(const fs::path& directory);

// Writes and flushes `temporary`, gives it the target's owner and permissions, and renames it over `target`.
// `target` is never missing or partial, and `temporary` is removed on failure too.
void replace_file(const fs::path& target, std::string_view bytes, const fs::path& temporary);

// For caches, which many processes may write at once: the last writer wins, and a failure only costs time.
void save_cache_file(const fs::path& path, std::string_view bytes) noexcept;

// Renames a file or a directory. On Windows it retries while another process, such as a virus scanner, has it open.
void rename_path(const fs::path& from, const fs::path& to);

// Removes a file or an empty directory; a missing one is no error.
void remove_path(const fs::path& path);

// Throws, with no change on disk, if `path` is read-only or no file can be created in its directory.
void require_writable(const fs::path& path);

// Makes the files that this process creates readable by all, and writable only by their owner.
void set_world_readable_umask();

// A uniquely named directory, which the destructor removes recursively.
class TemporaryDirectory {
 public:
  explicit TemporaryDirectory(const fs::path& parent = fs::temp_directory_path());
  ~TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

// Blocks until it has an exclusive lock on `file`. The system releases the lock when the process exits.
class FileLock {
 public:
  explicit FileLock(const fs::path& file);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

 private:
  std::intptr_t handle_;
};

}  // namespace cudahost
