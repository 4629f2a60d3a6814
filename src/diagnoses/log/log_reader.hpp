#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace cudahost {

// Fills the buffer and returns the byte count, which is short only at the end of the input.
using ByteSource = std::function<size_t(std::span<char>)>;
// `bytes` must outlive the result.
ByteSource make_byte_source(std::string_view bytes);

// Reads a log in blocks, without escape sequences and loggers' line prefixes. A byte order mark selects UTF-16, which
// is converted to UTF-8; other bytes pass through. Line numbers are preserved, and memory does not depend on the input.
class LogReader {
 public:
  explicit LogReader(ByteSource source);

  // Whether the first block has too many control characters for text. Valid until the first append_block.
  [[nodiscard]] bool is_binary() const;
  // Returns false, and appends nothing, at the end of the input.
  bool append_block(std::string& text);

 private:
  std::string read_bytes(size_t count);
  std::string decode(std::string marked_bytes);
  void buffer_next_block();
  size_t strip_decorations(size_t end, std::string& text);

  ByteSource source_;
  std::string utf16_mark_;  // empty unless the log is UTF-16
  std::string buffer_;      // decoded, with its decorations
  bool is_exhausted_ = false;
  bool has_cr_line_ends_ = false;
  bool is_line_start_ = true;
};

}  // namespace cudahost
