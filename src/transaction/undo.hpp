#pragma once

#include "transaction/backups.hpp"

namespace cudahost {

// Reverts the edits that `files` record, in `change_set`, and keeps the later changes of others.
// Returns the files where the two conflict, which stay unchanged.
Paths undo(const std::vector<FileRecord>& files, const Backups& backups, ChangeSet& change_set);

// Whether `content` still contains all the text that `record` wrote.
bool contains_recorded_edit(const Content& content, const FileRecord& record, const Backups& backups);

}  // namespace cudahost
