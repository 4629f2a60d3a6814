#pragma once

#include <string>
#include <string_view>

#include "transaction/change_set.hpp"

// Edits files that cudahost does not own, and preserves every byte outside the edited range.
namespace cudahost {

// Replaces `length` bytes at `offset` of the file's decoded text.
void splice_file(ChangeSet& change_set, const fs::path& path, size_t offset, size_t length, std::string_view text);

// Writes `content` between markers at the end of an MSBuild file's Project element, or replaces the block `name`.
void put_xml_block(ChangeSet& change_set, const fs::path& path, std::string_view name, std::string_view content);

// The same for a file whose comments start with #. Creates the file if it is missing.
void put_script_block(ChangeSet& change_set, const fs::path& path, std::string_view content);

}  // namespace cudahost
