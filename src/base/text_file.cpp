#include "base/text_file.hpp"

#include <bit>
#include <boost/nowide/utf/convert.hpp>
#include <cstring>

#include "base/text.hpp"

namespace cudahost {
namespace {

constexpr std::string_view kUtf8ByteOrderMark = "\xEF\xBB\xBF";

void swap_bytes(std::u16string& units) {
  for (char16_t& unit : units) unit = std::byteswap(unit);
}

}  // namespace

TextFile::TextFile(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    encoding_ = bytes.front() == '\xFF' ? Encoding::utf16_little : Encoding::utf16_big;
    std::u16string units(bytes.size() / 2, 0);
    std::memcpy(units.data(), bytes.data(), units.size() * 2);
    if (encoding_ == Encoding::utf16_big) swap_bytes(units);
    text_ = boost::nowide::utf::convert_string<char>(units.data() + 1, units.data() + units.size());
  } else if (bytes.starts_with(kUtf8ByteOrderMark)) {
    encoding_ = Encoding::marked_utf8;
    text_ = bytes.substr(kUtf8ByteOrderMark.size());
  } else {
    text_ = bytes;
  }
}

std::string TextFile::encode(std::string_view text) const {
  if (encoding_ == Encoding::bytes) return std::string(text);
  if (encoding_ == Encoding::marked_utf8) return std::string(kUtf8ByteOrderMark).append(text);
  std::u16string units =
      u"\uFEFF" + boost::nowide::utf::convert_string<char16_t>(text.data(), text.data() + text.size());
  if (encoding_ == Encoding::utf16_big) swap_bytes(units);
  return {reinterpret_cast<const char*>(units.data()), units.size() * 2};
}

std::string TextFile::convert_line_ends(std::string_view text) const {
  const size_t line_end = text_.find('\n');
  const bool uses_crlf = line_end != std::string::npos && line_end > 0 && text_[line_end - 1] == '\r';
  const std::string with_lf = replace_all(text, "\r\n", "\n");
  return uses_crlf ? replace_all(with_lf, "\n", "\r\n") : with_lf;
}

}  // namespace cudahost
