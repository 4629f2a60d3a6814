#include "platform/input.hpp"

#include <cerrno>

#include "base/error.hpp"
#include "platform/files.hpp"

namespace cudahost {

Input::Input() { read_standard_input_as_bytes(); }

Input::Input(const fs::path& path) : path_(path) {
  if (directory_exists(path)) throw_input_error("{} is a directory: name a file", path);
  file_.open(path, std::ios::binary);
  if (!file_.is_open()) throw_file_error("read", path, {errno, std::generic_category()});
}

size_t Input::read(std::span<char> buffer) {
  if (path_.empty()) {
    const size_t count = std::fread(buffer.data(), 1, buffer.size(), stdin);
    if (std::ferror(stdin) != 0) throw_file_error("read", "standard input", {errno, std::generic_category()});
    return count;
  }
  file_.read(buffer.data(), static_cast<std::streamsize>(buffer.size()));
  if (file_.bad()) throw_file_error("read", path_, {errno, std::generic_category()});
  return static_cast<size_t>(file_.gcount());
}

}  // namespace cudahost
