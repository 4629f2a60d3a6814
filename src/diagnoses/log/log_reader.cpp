#include "diagnoses/log/log_reader.hpp"

#include <algorithm>
#include <utility>

#include "base/text_file.hpp"
#include "diagnoses/log/decoration.hpp"

namespace cudahost {
namespace {

constexpr size_t kBlockSize = size_t{64} * 1024;
constexpr std::string_view kLittleEndianMark = "\xFF\xFE";
constexpr std::string_view kBigEndianMark = "\xFE\xFF";

bool is_non_text_control(unsigned char byte) { return byte < ' ' && (byte < '\a' || byte > '\r') && byte != '\x1b'; }

// `marked_bytes` is UTF-16 of even length that starts with its byte order mark.
bool ends_in_high_surrogate(std::string_view marked_bytes) {
  const size_t high_byte = marked_bytes.size() - (marked_bytes.starts_with(kBigEndianMark) ? 2 : 1);
  return (static_cast<unsigned char>(marked_bytes[high_byte]) & 0xFCU) == 0xD8U;
}

// A fixed length lets compilers vectorise the test.
constexpr size_t kPlainRunLength = 16;
bool is_plain_run(const char* run) {
  unsigned char has_special = 0;
  for (size_t index = 0; index < kPlainRunLength; ++index)
    has_special |= static_cast<unsigned char>(run[index] == '\n' ? 1 : 0) |
                   static_cast<unsigned char>(run[index] == '\x1b' ? 1 : 0);
  return has_special == 0;
}

}  // namespace

ByteSource make_byte_source(std::string_view bytes) {
  return [bytes](std::span<char> buffer) mutable {
    const size_t count = bytes.copy(buffer.data(), buffer.size());
    bytes.remove_prefix(count);
    return count;
  };
}

LogReader::LogReader(ByteSource source) : source_(std::move(source)) {
  std::string bytes = read_bytes(kBlockSize);
  if (bytes.starts_with(kLittleEndianMark) || bytes.starts_with(kBigEndianMark)) utf16_mark_ = bytes.substr(0, 2);
  buffer_ = decode(std::move(bytes));
  // In a log that has line feeds, a lone carriage return only redraws a progress line.
  has_cr_line_ends_ = buffer_.contains('\r') && !buffer_.contains('\n');
}

bool LogReader::is_binary() const {
  // The threshold is 4%; random bytes have 9%.
  return static_cast<size_t>(std::ranges::count_if(buffer_, is_non_text_control)) * 25 > buffer_.size();
}

bool LogReader::append_block(std::string& text) {
  if (is_exhausted_ && buffer_.empty()) return false;
  if (has_cr_line_ends_) std::ranges::replace(buffer_, '\r', '\n');
  // A decoration may continue in the next block, so the end of this one waits for it.
  const size_t lookahead = is_exhausted_ ? 0 : std::min(buffer_.size(), kMaxDecorationLength);
  buffer_.erase(0, strip_decorations(buffer_.size() - lookahead, text));
  if (!is_exhausted_) buffer_next_block();
  return true;
}

std::string LogReader::read_bytes(size_t count) {
  std::string bytes(count, '\0');
  bytes.resize(source_(bytes));
  is_exhausted_ = bytes.size() < count;
  return bytes;
}

std::string LogReader::decode(std::string marked_bytes) {
  if (!utf16_mark_.empty() && !is_exhausted_ && ends_in_high_surrogate(marked_bytes)) marked_bytes += read_bytes(2);
  return TextFile(marked_bytes).text();
}

void LogReader::buffer_next_block() {
  const std::string bytes = read_bytes(kBlockSize);
  if (utf16_mark_.empty()) {
    buffer_ += bytes;
  } else {
    buffer_ += decode(utf16_mark_ + bytes);
  }
}

// Appends the buffer up to `end` to `text`. Returns the bytes consumed, which include a decoration that crosses `end`.
size_t LogReader::strip_decorations(size_t end, std::string& text) {
  const std::string_view input = buffer_;
  const size_t old_size = text.size();
  text.resize(old_size + end);
  char* output = text.data() + old_size;
  bool is_line_start = is_line_start_;
  size_t offset = 0;
  while (offset < end) {
    const bool starts_run = !is_line_start && offset % kPlainRunLength == 0 && offset + kPlainRunLength <= end;
    if (starts_run && is_plain_run(&input[offset])) {
      output = std::copy_n(&input[offset], kPlainRunLength, output);
      offset += kPlainRunLength;
      continue;
    }
    const char byte = input[offset];
    if (byte == '\x1b') {
      offset += measure_escape_sequence(input.substr(offset, kMaxDecorationLength));
      continue;
    }
    if (is_line_start && may_start_line_prefix(byte)) {
      const size_t length = measure_line_prefix(input.substr(offset, kMaxDecorationLength));
      offset += length;
      if (length > 0) continue;
    }
    *output++ = byte;
    ++offset;
    is_line_start = byte == '\n' || (is_line_start && byte == ' ');
  }
  is_line_start_ = is_line_start;
  text.resize(static_cast<size_t>(output - text.data()));
  return offset;
}

}  // namespace cudahost
