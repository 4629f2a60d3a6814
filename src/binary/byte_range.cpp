#include "binary/byte_range.hpp"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <fstream>

#include "base/text.hpp"
#include "platform/files.hpp"

namespace cudahost {

ByteRange::ByteRange(const fs::path& file) {
  std::error_code error;
  size_ = fs::file_size(file, error);
  if (error) throw_file_error("read", file, error);
  stream_ = std::make_shared<std::ifstream>(file, std::ios::binary);
  if (stream_->fail()) throw_file_error("read", file, {errno, std::generic_category()});
}

ByteRange::ByteRange(std::shared_ptr<std::istream> stream, std::uint64_t size)
    : stream_(std::move(stream)), size_(size) {}

ByteRange ByteRange::slice(std::uint64_t offset, std::uint64_t size) const {
  offset = std::min(offset, size_);
  ByteRange part = *this;
  part.start_ = start_ + offset;
  part.size_ = std::min(size, size_ - offset);
  return part;
}

std::string ByteRange::read(std::uint64_t offset, size_t max_bytes) const {
  const ByteRange part = slice(offset, max_bytes);
  std::string bytes(part.size_, '\0');
  if (bytes.empty()) return bytes;
  stream_->clear();
  stream_->seekg(static_cast<std::streamoff>(part.start_));
  stream_->read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  // The file may have been truncated since it was opened.
  bytes.resize(static_cast<size_t>(stream_->gcount()));
  return bytes;
}

std::string ByteRange::read_c_string(std::uint64_t offset, size_t max_bytes) const {
  const std::string bytes = read(offset, max_bytes);
  return bytes.substr(0, bytes.find('\0'));
}

std::optional<std::uint64_t> ByteRange::find(std::string_view pattern, std::uint64_t start) const {
  constexpr size_t kBlockSize = 65536;
  for (std::uint64_t offset = start; offset < size_; offset += kBlockSize) {
    // Blocks overlap, so that a match can span two of them.
    const size_t index = read(offset, kBlockSize + pattern.size()).find(pattern);
    if (index != std::string::npos) return offset + index;
  }
  return std::nullopt;
}

std::optional<std::uint64_t> parse_decimal_field(std::string_view field) {
  field = trim_whitespace(field);
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), value);
  if (error != std::errc() || end != field.data() + field.size()) return std::nullopt;
  return value;
}

}  // namespace cudahost
