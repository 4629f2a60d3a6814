#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace cudahost {

struct EmbeddedFile {
  std::string_view path;  // from the repository's root, with forward slashes
  std::string_view bytes;
};

// Sorted by path. The build generates its definition.
std::span<const EmbeddedFile> get_embedded_files();

inline std::string_view get_embedded_file(std::string_view path) {
  for (const EmbeddedFile& file : get_embedded_files()) {
    if (file.path == path) return file.bytes;
  }
  throw std::logic_error(std::string(path) + " was not embedded");
}

}  // namespace cudahost
