#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cudahost {

// A file's text, to edit and save again as it was encoded. A byte-order mark names the encoding.
// Without one the bytes pass through, so ASCII can be spliced into any code page.
class TextFile {
 public:
  explicit TextFile(std::string_view bytes);

  // UTF-8 without the mark, with the file's own line ends.
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] bool has_byte_order_mark() const { return encoding_ != Encoding::bytes; }
  [[nodiscard]] std::string encode(std::string_view text) const;
  // Gives `text` the line ends of this file's first line.
  [[nodiscard]] std::string convert_line_ends(std::string_view text) const;

 private:
  enum class Encoding : std::uint8_t { bytes, marked_utf8, utf16_little, utf16_big };
  Encoding encoding_ = Encoding::bytes;
  std::string text_;
};

}  // namespace cudahost
