#include "apply/status.hpp"

#include <algorithm>
#include <optional>

#include "apply/apply.hpp"
#include "base/error.hpp"
#include "platform/files.hpp"
#include "transaction/undo.hpp"

namespace cudahost {
namespace {

void check_files(const Entry& entry, const Backups& backups, Strings& drift) {
  for (const FileRecord& file : entry.files) {
    // Only a prefix of a huge file is read, and nothing of a device or a pipe.
    const Content content = is_file(file.path) ? Content(read_file(file.path, 2 * kMaxEditedFileSize)) : std::nullopt;
    // Users routinely edit their own files, but NVIDIA's change only when the toolkit does.
    const bool is_intact = entry.scope_key.in_place ? hash_normalized_text(content) == file.after_as_text
                                                    : contains_recorded_edit(content, file, backups);
    if (!is_intact) drift.push_back(fmt::format("{} {}", file.path, content ? "was replaced or edited" : "is gone"));
  }
}

void check_dependencies(const Entry& entry, Inventory& inventory, Strings& drift) {
  for (const TrackedFile& file : entry.tracked_files) {
    if (file.stamp == kRelocatedHomeStamp) {
      drift.push_back(fmt::format("the home was {} from {}, which the applied files still name",
                                  is_file(get_journal_path(file.path)) ? "copied" : "moved", file.path));
      continue;
    }
    const std::string stamp = get_file_stamp(file.path);
    if (stamp == file.stamp) continue;
    drift.push_back(
        fmt::format("{}, {}, {}", file.what, file.path, stamp.empty() ? "was moved or removed" : "was updated"));
  }
  if (const auto missing = std::ranges::find_if_not(entry.shims, is_file); missing != entry.shims.end()) {
    drift.push_back(fmt::format("the shim {} is gone", *missing));
  }
  for (const Installation& installation : find_installations(entry, inventory)) {
    const auto is_same_installation = [&](const fs::path& path) { return is_same_path(path, installation.path); };
    if (std::ranges::none_of(entry.installations, is_same_installation)) {
      drift.push_back(fmt::format("{}, {}, is new and not yet covered", installation.name, installation.path));
    }
  }
}

Journal read_recovered_journal(const fs::path& home, Strings& notes) {
  Journal journal = read_journal(home);
  if (journal.pending.empty()) return journal;
  try {
    journal = recover_journal(home);
    notes.emplace_back("a change was under way; it has ended or been undone");
  } catch (const Error& error) {
    if (error.exit() != ExitCode::no_permission) throw;
    throw_error(ExitCode::drift, "a change to this machine is under way or was interrupted, and {}", error.what());
  }
  return journal;
}

}  // namespace

bool Status::has_drift() const {
  return std::ranges::any_of(choices, [](const ChoiceStatus& choice) { return !choice.drift.empty(); });
}

Status read_status(const ScopeFilter& filter) {
  Status status;
  for (const Scope scope : {Scope::user, Scope::machine}) {
    if (!filter.is_unrestricted() && filter.machine != (scope == Scope::machine)) continue;
    const fs::path home = get_scope_home(scope);
    if (is_file(get_journal_path(home))) require_trusted(scope, get_journal_path(home));
    const Journal journal = read_recovered_journal(home, status.notes);
    for (const Entry& entry : journal.foreign_entries) status.notes.push_back(describe_foreign_entry(entry));
    if (journal.entries.empty()) continue;
    Inventory inventory = make_inventory(scope);
    for (const Entry& entry : journal.get_active_entries()) {
      if (!filter.matches_scope(entry.scope_key)) continue;
      ChoiceStatus& choice = status.choices.emplace_back(ChoiceStatus{entry});
      choice.earlier_count =
          static_cast<size_t>(std::ranges::count(journal.entries, entry.scope_key, &Entry::scope_key)) - 1;
      check_files(entry, Backups(home), choice.drift);
      check_dependencies(entry, inventory, choice.drift);
    }
  }
  return status;
}

}  // namespace cudahost
