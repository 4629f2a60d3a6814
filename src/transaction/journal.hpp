#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "transaction/change_set.hpp"

// docs/rollback.md describes the format. Later releases must open what this one writes.
namespace cudahost {

enum class Scope : std::uint8_t { user, project, machine };
std::string_view to_string(Scope scope);

// Where a choice is stored. A later entry with the same key overrides the earlier one.
struct ScopeKey {
  Scope scope = Scope::user;
  fs::path project;
  bool in_place = false;

  bool operator==(const ScopeKey& other) const;
};

// Which host some projects get.
struct Rule {
  std::string toolset;  // empty for every project
  std::string host;     // a name or an absolute path; empty for each project's own toolset
  std::string cuda;     // a version or an absolute path; empty for the default
  fs::path props;       // the one file to edit in place; empty for all of NVIDIA's
  std::string name;     // the host's name, valid on any machine
  fs::path compiler;    // what `host` resolved to when it was applied

  bool operator==(const Rule& other) const = default;
};
using Rules = std::vector<Rule>;

// An Edit with hashes for its texts, which name files in the backups directory. A missing file has the empty hash.
struct FileRecord {
  fs::path path;
  std::string before;
  std::string after;
  std::string after_as_text;  // the same whatever the encoding and line ends
  TextFragments parts;
  fs::path created_directory;

  bool operator==(const FileRecord& other) const { return path == other.path && after == other.after; }
};

// A file that a choice depends on.
struct TrackedFile {
  std::string what;
  fs::path path;
  std::string stamp;

  bool operator==(const TrackedFile& other) const = default;
};

// The stamp of the TrackedFile that names the original of a copied or moved home. No file has this stamp.
inline constexpr const char* kRelocatedHomeStamp = "relocated";

// One `apply`.
struct Entry {
  ScopeKey scope_key;
  std::string time;
  Strings command;  // the arguments that apply it again
  std::string summary;
  Rules rules;         // includes the rules of earlier entries that still apply
  std::string opencl;  // the directory to take it from, kAnyOpenCl, or empty for none
  std::vector<FileRecord> files;
  std::vector<TrackedFile> tracked_files;
  Paths installations;  // the toolkits and Visual Studios that were installed at `time`
  Paths shims;
  fs::path foreign_home;  // for an entry of Journal::foreign_entries, the home in which it was applied
};

inline constexpr const char* kAnyOpenCl = "any";
inline fs::path get_opencl_directory(const Entry& entry) { return entry.opencl == kAnyOpenCl ? "" : entry.opencl; }

struct Journal {
  std::vector<Entry> entries;              // oldest first
  std::vector<FileRecord> pending;         // the writes of a transaction that has not ended
  fs::path home;                           // the directory in which it was written; releases up to 0.5.0 recorded none
  std::vector<Entry> foreign_entries;      // came with a copy or a move of the home, and name files outside it
  std::set<std::string> retained_backups;  // no entry references them, but a journal that was moved away may

  // Null when no entry has `scope_key`.
  [[nodiscard]] const Entry* find_newest(const ScopeKey& scope_key) const;
  // The newest entry of each ScopeKey.
  [[nodiscard]] std::vector<Entry> get_active_entries() const;
};

fs::path get_journal_path(const fs::path& home);
// Returns an empty journal if `home` has no journal file. A copied or moved journal is relocated.
Journal read_journal(const fs::path& home);

Journal parse_journal(std::string_view text, const fs::path& file);
std::string serialize_journal(const Journal& journal);

}  // namespace cudahost
