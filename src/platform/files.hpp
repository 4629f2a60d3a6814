#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include "base/path.hpp"

// Read-only file system access. Functions that write are in platform/file_writing.hpp.
namespace cudahost {

// These return false or an empty list for an inaccessible path.
bool is_file(const fs::path& path);
bool directory_exists(const fs::path& path);
bool is_program(const fs::path& path);
bool is_link(const fs::path& path);               // includes junctions
Paths list_directory(const fs::path& directory);  // sorted
// Expands `pattern` relative to `directory`. A component may end in one `*`, as in "lib/python*/site-packages".
Paths glob_paths(const fs::path& directory, std::string_view pattern);
// Resolves the links in the longest prefix of `path` that exists.
fs::path resolve_path(const fs::path& path);
// Changes when the file is replaced or updated; empty when it is missing.
std::string get_file_stamp(const fs::path& path);

// Reads at most `limit` bytes from the start.
std::string read_file(const fs::path& path, size_t limit = std::string::npos);
std::optional<std::string> read_file_if_present(const fs::path& path, size_t limit = std::string::npos);

// Whether an account without administrator rights could replace or create `path`.
bool is_writable_by_unprivileged_users(const fs::path& path);

// The 8.3 name of an existing path on Windows, if the volume has one; otherwise `path`.
fs::path get_short_path(const fs::path& path);

// Throws the Error for a failed `action` ("read", "write"), with the exit code and the advice that fit `code`.
[[noreturn]] void throw_file_error(std::string_view action, const fs::path& path, std::error_code code);

}  // namespace cudahost
