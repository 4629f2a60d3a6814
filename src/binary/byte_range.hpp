#pragma once

#include <cstdint>
#include <cstring>
#include <iosfwd>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/path.hpp"

namespace cudahost {

// A range of a file, read on demand. Every offset and size is clamped to the range, so a parser may pass values from
// a damaged file unchecked. Slices share one stream and must stay on one thread.
class ByteRange {
 public:
  ByteRange() = default;
  // Throws an Error if `file` cannot be opened.
  explicit ByteRange(const fs::path& file);
  ByteRange(std::shared_ptr<std::istream> stream, std::uint64_t size);

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] ByteRange slice(std::uint64_t offset,
                                std::uint64_t size = std::numeric_limits<std::uint64_t>::max()) const;

  // Allocates up to `max_bytes`, so the caller must limit a size that comes from the file.
  [[nodiscard]] std::string read(std::uint64_t offset, size_t max_bytes) const;
  // Reads up to the first NUL.
  [[nodiscard]] std::string read_c_string(std::uint64_t offset, size_t max_bytes) const;
  // The offset of the first `pattern` at or after `start`. Uses constant memory.
  [[nodiscard]] std::optional<std::uint64_t> find(std::string_view pattern, std::uint64_t start = 0) const;

 private:
  std::shared_ptr<std::istream> stream_;
  std::uint64_t start_ = 0;
  std::uint64_t size_ = 0;
};

// The little-endian `Integer` at `offset`, or 0 if it is not entirely inside `bytes`.
template <typename Integer>
Integer decode_integer(std::string_view bytes, std::uint64_t offset) {
  Integer value = 0;
  if (offset <= bytes.size() && bytes.size() - offset >= sizeof value) {
    std::memcpy(&value, bytes.data() + offset, sizeof value);
  }
  return value;
}

// A decimal number padded with spaces, as in archive headers and COFF section names. Empty for any other text.
std::optional<std::uint64_t> parse_decimal_field(std::string_view field);

}  // namespace cudahost
