#pragma once

#include <charconv>
#include <string_view>

namespace cudahost {

// The decimal number at the start of `text`; 0 if there is none.
template <typename Integer = size_t>
Integer parse_leading_integer(std::string_view text) {
  Integer value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

}  // namespace cudahost
