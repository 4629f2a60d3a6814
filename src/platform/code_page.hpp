#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/text_file.hpp"

namespace cudahost {

// Windows programs that predate UTF-8, such as nvcc and cl.exe, write text in the system's ANSI code page.
enum class TextEncoding : std::uint8_t { utf8, system_code_page };

// On Windows, converts `bytes` to UTF-8 and replaces invalid sequences, on which fs::path would throw.
// On Linux, where a path may hold any bytes, returns them unchanged.
std::string decode_text(std::string_view bytes, TextEncoding encoding);

// `default_encoding` applies if `bytes` has no byte order mark.
inline std::string decode_text_file(std::string_view bytes, TextEncoding default_encoding) {
  const TextFile file(bytes);
  return decode_text(file.text(), file.has_byte_order_mark() ? TextEncoding::utf8 : default_encoding);
}

// Encodes UTF-8 `text` for cmd.exe, which reads a batch file or a pipe in the console's code page. Empty when that code
// page lacks a character. Linux has no such code page.
std::optional<std::string> encode_for_console(std::string_view text);

}  // namespace cudahost
