#include "transaction/relocation.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/error.hpp"
#include "platform/environment.hpp"
#include "platform/files.hpp"

namespace cudahost {
namespace {

bool is_same_directory(const fs::path& left, const fs::path& right) {
  std::error_code error;
  return is_same_path(left, right) || fs::equivalent(left, right, error);
}

// Empty if the environment names none.
fs::path resolve_user_directory() {
  const fs::path directory = Environment::current().get(kOnWindows ? "USERPROFILE" : "HOME");
  return directory.is_absolute() ? resolve_path(directory) : fs::path();
}

// The home of another user directory that contains the project of `entry` and has the same entry in its own journal.
fs::path find_original_home(const Entry& entry, const fs::path& home) {
  const fs::path user_directory = resolve_user_directory();
  if (entry.files.empty() || user_directory.empty() || !is_inside(home, user_directory)) return {};
  for (fs::path directory = entry.scope_key.project; directory.has_relative_path();
       directory = directory.parent_path()) {
    fs::path other_home = normalize_path(directory / home.lexically_relative(user_directory));
    if (is_same_directory(other_home, home)) break;
    try {
      const std::string text = read_file_if_present(get_journal_path(other_home)).value_or("");
      if (text.contains(entry.time) && text.contains(entry.files.front().after)) return other_home;
    } catch (const Error&) {
      continue;  // another user's journal may be unreadable
    }
  }
  return {};
}

// Releases up to 0.5.0 recorded no home, but it contains the shells' script and the shims. Empty if unknown.
fs::path infer_journal_home(const Journal& journal, const fs::path& home) {
  for (const Entry& entry : journal.entries) {
    for (const FileRecord& file : entry.files) {
      if (entry.scope_key.scope == Scope::user && file.path.filename() == "env.sh") return file.path.parent_path();
    }
    for (fs::path path = entry.shims.empty() ? "" : entry.shims.front(); path.has_relative_path();
         path = path.parent_path()) {
      if (path.filename() == "shims") return path.parent_path();
    }
  }
  for (const Entry& entry : journal.entries) {
    if (fs::path original_home = find_original_home(entry, home); !original_home.empty()) return original_home;
  }
  return {};
}

// Maps the paths of one home to those of its copy, or of the same home after a move.
class Relocation {
 public:
  // `named_directory` may be empty.
  Relocation(const fs::path& old_home, fs::path home, const fs::path& named_directory)
      : old_root_(old_home), root_(std::move(home)) {
    const fs::path user_directory = resolve_user_directory();
    // With the same trailing components, the user's whole directory was copied or moved.
    while (!user_directory.empty() && is_inside(root_, user_directory) && !is_same_path(root_, user_directory) &&
           is_same_path(root_.filename(), old_root_.filename())) {
      root_ = root_.parent_path();
      old_root_ = old_root_.parent_path();
    }
    // While the original journal exists, the files outside the copy are its own.
    if (!is_file(get_journal_path(old_home))) unmoved_directories_ = {user_directory, named_directory};
    std::erase(unmoved_directories_, fs::path());
  }

  [[nodiscard]] fs::path map_path(const fs::path& path) const {
    if (!path.is_absolute() || !is_inside(path, old_root_)) return path;
    return normalize_path(root_ / path.lexically_relative(old_root_));
  }

  // Returns false if a file is out of bounds, which a link may cause too.
  bool map_files(std::vector<FileRecord>& files) const {
    return std::ranges::all_of(files, [&](FileRecord& file) {
      const bool is_mapped = is_inside(file.path, old_root_);
      file.path = map_path(file.path);
      file.created_directory = map_path(file.created_directory);
      const fs::path target = resolve_path(file.path);
      const auto contains_target = [&](const fs::path& directory) { return is_inside(target, directory); };
      return (is_mapped && contains_target(root_)) || std::ranges::any_of(unmoved_directories_, contains_target);
    });
  }

 private:
  fs::path old_root_;
  fs::path root_;
  Paths unmoved_directories_;
};

std::optional<Entry> relocate_entry(Entry entry, const fs::path& home, const fs::path& named_directory) {
  const fs::path old_home = std::exchange(entry.foreign_home, {});
  if (is_same_directory(old_home, home)) return entry;
  const Relocation relocation(old_home, home, named_directory);
  if (!relocation.map_files(entry.files)) return std::nullopt;
  const fs::path project = relocation.map_path(entry.scope_key.project);
  if (!project.empty()) std::ranges::replace(entry.command, entry.scope_key.project.string(), project.string());
  entry.scope_key.project = project;
  // The written text still names the old home, which `status` reports as drift.
  if (entry.scope_key.scope == Scope::user || !entry.shims.empty())
    entry.tracked_files.push_back({"the home directory in which it was applied", old_home, kRelocatedHomeStamp});
  return entry;
}

// The adopted entries are older than the journal's own.
void adopt_entries(Journal& journal, const fs::path& named_directory) {
  std::vector<Entry> adopted;
  for (const Entry& entry : std::exchange(journal.foreign_entries, {})) {
    if (const std::optional<Entry> relocated = relocate_entry(entry, journal.home, named_directory)) {
      adopted.push_back(*relocated);
    } else {
      journal.foreign_entries.push_back(entry);
    }
  }
  journal.entries.insert(journal.entries.begin(), adopted.begin(), adopted.end());
}

}  // namespace

void relocate_journal(Journal& journal, const fs::path& home) {
  const fs::path old_home = journal.home.empty() ? infer_journal_home(journal, resolve_path(home)) : journal.home;
  journal.home = resolve_path(home);
  if (old_home.is_absolute() && !is_same_directory(old_home, journal.home)) {
    for (Entry& entry : std::exchange(journal.entries, {})) {
      entry.foreign_home = old_home;
      journal.foreign_entries.push_back(std::move(entry));
    }
    if (!Relocation(old_home, journal.home, {}).map_files(journal.pending)) journal.pending.clear();
  }
  adopt_entries(journal, {});
}

void adopt_project_entries(Journal& journal, const fs::path& project) { adopt_entries(journal, project); }

}  // namespace cudahost
