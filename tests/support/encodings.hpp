#pragma once

#include <string>
#include <string_view>

#include "base/text.hpp"
#include "base/text_file.hpp"

namespace cudahost::tests {

// `text` in UTF-8 without and with a byte order mark, and in UTF-16, each with LF and with CRLF.
inline Strings make_encoding_variants(std::string_view text) {
  const std::string with_lf = replace_all(TextFile(text).text(), "\r\n", "\n");
  Strings files;
  for (const char* mark : {"", "\xEF\xBB\xBF", "\xFF\xFE"}) {
    for (const char* line_end : {"\n", "\r\n"})
      files.push_back(TextFile(mark).encode(replace_all(with_lf, "\n", line_end)));
  }
  return files;
}

}  // namespace cudahost::tests
