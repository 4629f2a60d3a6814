#include "platform/files.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>

#include "base/error.hpp"
#include "base/text.hpp"
#include "platform/operating_system.hpp"

namespace cudahost {

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool directory_exists(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool is_program(const fs::path& path) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  return fs::is_regular_file(status) &&
         (kOnWindows ? path.has_extension() : (status.permissions() & fs::perms::owner_exec) != fs::perms::none);
}

Paths list_directory(const fs::path& directory) {
  Paths result;
  std::error_code error;
  for (fs::directory_iterator entry(directory, error), end; !error && entry != end; entry.increment(error)) {
    result.push_back(entry->path());
  }
  std::ranges::sort(result, {}, &fs::path::native);
  return result;
}

Paths glob_paths(const fs::path& directory, std::string_view pattern) {
  if (directory.empty()) return {};
  Paths matches{directory};
  for (const std::string_view component : split(pattern, "/")) {
    Paths next_matches;
    for (const fs::path& parent : matches) {
      std::error_code ignored;
      if (!component.ends_with('*')) {
        if (fs::exists(parent / component, ignored)) next_matches.push_back(parent / component);
        continue;
      }
      for (const fs::path& child : list_directory(parent)) {
        if (child.filename().string().starts_with(component.substr(0, component.size() - 1)))
          next_matches.push_back(child);
      }
    }
    matches = std::move(next_matches);
  }
  return matches;
}

fs::path resolve_path(const fs::path& path) {
  std::error_code error;
  const fs::path canonical_path = fs::weakly_canonical(normalize_path(path), error);
  return normalize_path(error ? path : canonical_path);
}

std::string get_file_stamp(const fs::path& path) {
  std::error_code error;
  const auto size = fs::file_size(path, error);
  return error ? "" : fmt::format("{}:{}", size, fs::last_write_time(path, error).time_since_epoch().count());
}

std::string read_file(const fs::path& path, size_t limit) {
  if (directory_exists(path)) throw_input_error("{} is a directory: name a file", path);
  std::ifstream stream(path, std::ios::binary);
  std::error_code ignored;
  std::string bytes;
  if (is_file(path)) bytes.reserve(std::min<size_t>(limit, fs::file_size(path, ignored)));
  std::array<char, 65536> block;
  while (stream && bytes.size() < limit) {
    stream.read(block.data(), static_cast<std::streamsize>(std::min(block.size(), limit - bytes.size())));
    bytes.append(block.data(), static_cast<size_t>(stream.gcount()));
  }
  if (!stream.is_open() || stream.bad()) throw_file_error("read", path, {errno, std::generic_category()});
  return bytes;
}

std::optional<std::string> read_file_if_present(const fs::path& path, size_t limit) {
  std::error_code ignored;
  if (fs::status(path, ignored).type() == fs::file_type::not_found) return std::nullopt;
  return read_file(path, limit);
}

void throw_file_error(std::string_view action, const fs::path& path, std::error_code code) {
  const std::string cause = fmt::format("cannot {} {} ({})", action, path, trim_whitespace(code.message()));
  if (code == std::errc::permission_denied || code == std::errc::operation_not_permitted ||
      code == std::errc::read_only_file_system) {
    throw_error(ExitCode::no_permission, "{}: give this account access to it, or use one that has", cause);
  }
  if (code == std::errc::device_or_resource_busy) {
    throw_error(ExitCode::no_permission, "{}: close the program that has it open and try again", cause);
  }
  if (code == std::errc::no_space_on_device) throw_input_error("{}: free some space and try again", cause);
  throw_input_error("{}: check the path and the disk", cause);
}

}  // namespace cudahost
