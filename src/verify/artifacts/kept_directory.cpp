#include "verify/artifacts/kept_directory.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "platform/file_writing.hpp"
#include "platform/files.hpp"
#include "verify/cache/disk_state.hpp"

namespace cudahost {
namespace {

// After its header, each line is a fingerprint, a space and a relative path.
constexpr const char* kRecordName = ".cudahost-files";
constexpr std::string_view kRecordHeader = "# The files that cudahost verify put here, and may replace.\n";

std::string compute_kept_fingerprint(const fs::path& path) {
  const PathStatus status = get_path_status(path.native());
  if (status.type == PathStatus::Type::file) return hash_file_content(path);
  return hash_bytes(format_path_state(path.string(), status));
}

// Whether `root` and the directories below it on the way to `file` are real directories, or missing.
bool is_reached_without_link(fs::path root, const fs::path& file) {
  for (const fs::path& component : file) {
    const PathStatus::Type type = get_path_status(root.native()).type;
    if (component == ".." || (type != PathStatus::Type::directory && type != PathStatus::Type::missing)) return false;
    root /= component;
  }
  return file.is_relative();
}

bool is_file_or_link(const fs::path& directory, const fs::path& file) {
  const PathStatus::Type type = get_path_status((directory / file).native()).type;
  return is_reached_without_link(directory, file) && (type == PathStatus::Type::file || type == PathStatus::Type::link);
}

// Also removes the directories below `directory` that this leaves empty.
void remove_kept_file(const fs::path& directory, const fs::path& file) {
  fs::remove(directory / file);
  std::error_code error;
  fs::path parent = file.parent_path();
  while (!parent.empty() && fs::remove(directory / parent, error)) parent = parent.parent_path();
}

bool is_free_path(const fs::path& destination, const fs::path& file) {
  return is_reached_without_link(destination, file) &&
         get_path_status((destination / file).native()).type == PathStatus::Type::missing;
}

}  // namespace

Paths list_relative_files(const fs::path& directory) {
  Paths files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(directory)) {
    if (!fs::is_directory(entry.symlink_status())) files.push_back(entry.path().lexically_relative(directory));
  }
  return files;
}

KeptDirectory::KeptDirectory(fs::path directory, const char* option_name)
    : directory_(std::move(directory)), option_name_(option_name) {
  if (!is_reached_without_link(directory_, kRecordName)) throw_foreign_file(directory_);
  if (!has_record()) return;
  const fs::path record = directory_ / kRecordName;
  const std::string text = is_link(record) || !is_file(record) ? "" : read_file(record);
  if (!text.starts_with(kRecordHeader)) throw_foreign_file(record);
  for (const std::string_view line : split_lines(std::string_view(text).substr(kRecordHeader.size()))) {
    const size_t space = line.find(' ');
    const fs::path file = line.substr(space + 1);
    if (is_file_or_link(directory_, file) && compute_kept_fingerprint(directory_ / file) == line.substr(0, space))
      replaceable_files_.insert(file);
  }
}

bool KeptDirectory::has_record() const {
  return get_path_status((directory_ / kRecordName).native()).type != PathStatus::Type::missing;
}

void KeptDirectory::add_replaceable_file(const fs::path& file) {
  if (is_file_or_link(directory_, file)) replaceable_files_.insert(file);
}

void KeptDirectory::add_identical_files(const fs::path& staged) {
  for (const fs::path& file : list_relative_files(staged)) {
    if (compute_kept_fingerprint(directory_ / file) == compute_kept_fingerprint(staged / file))
      add_replaceable_file(file);
  }
}

void KeptDirectory::throw_foreign_file(const fs::path& path) const {
  throw_input_error("{} would overwrite {}, which cudahost did not write: move it, or give another directory",
                    option_name_, path);
}

// A path may change from a file to a directory, or back.
bool KeptDirectory::is_free_after_removal(const fs::path& file) const {
  for (fs::path path = file; !path.empty(); path = path.parent_path()) {
    if (replaceable_files_.contains(path)) return true;
  }
  if (!fs::is_directory(fs::symlink_status(directory_ / file))) return is_free_path(directory_, file);
  const Paths entries = list_directory(directory_ / file);
  return !entries.empty() && std::ranges::all_of(entries, [&](const fs::path& entry) {
    return is_free_after_removal(file / entry.filename());
  });
}

void KeptDirectory::require_replaceable_files(const fs::path& staged, const Paths& files) const {
  for (const fs::path& file : files) {
    if (!is_free_after_removal(file) &&
        compute_kept_fingerprint(directory_ / file) != compute_kept_fingerprint(staged / file)) {
      throw_foreign_file(directory_ / file);
    }
  }
}

Paths KeptDirectory::replace_files(const fs::path& staged) const {
  for (const fs::path& file : replaceable_files_) remove_kept_file(directory_, file);

  std::string record(kRecordHeader);
  Paths conflicts;
  const Paths staged_paths{fs::recursive_directory_iterator(staged), fs::recursive_directory_iterator()};
  for (const fs::path& path : staged_paths) {
    const fs::path file = path.lexically_relative(staged);
    const std::string fingerprint = compute_kept_fingerprint(path);
    if (!is_free_path(directory_, file)) {
      if (compute_kept_fingerprint(directory_ / file) != fingerprint) conflicts.push_back(directory_ / file);
    } else if (fs::is_directory(fs::symlink_status(path))) {
      ensure_directory(directory_ / file);
    } else {
      ensure_directory((directory_ / file).parent_path());
      rename_path(path, directory_ / file);
      record += fmt::format("{} {}\n", fingerprint, file.generic_string());
    }
  }
  write_file(directory_ / kRecordName, record);
  return conflicts;
}

}  // namespace cudahost
