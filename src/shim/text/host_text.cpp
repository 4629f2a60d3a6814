#include "shim/text/host_text.hpp"

#include <charconv>

#include "base/error.hpp"
#include "base/text.hpp"

namespace cudahost {
namespace {

constexpr std::string_view kBeginPragma = "\n#pragma cudahost begin \"";
constexpr std::string_view kEndPragma = "\n#pragma cudahost end";

// The result is the content of a string literal that holds no escape sequence for the front end to interpret.
std::string encode_host_text(std::string_view text) {
  std::string encoded;
  for (const char byte : text) {
    const bool is_literal = byte >= ' ' && byte <= '~' && !std::string_view("\"\\%?").contains(byte);
    encoded += is_literal ? std::string(1, byte) : fmt::format("%{:02x}", static_cast<unsigned char>(byte));
  }
  return encoded;
}

std::string decode_host_text(std::string_view encoded) {
  std::string text;
  for (size_t offset = 0; offset < encoded.size(); ++offset) {
    unsigned char byte = encoded[offset];
    if (byte == '%') {
      const std::string_view digits = encoded.substr(offset + 1, 2);
      std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16);
      offset += 2;
    }
    text += static_cast<char>(byte);
  }
  return text;
}

}  // namespace

std::string attach_host_text(std::string_view front_end_text, std::string_view host_text) {
  return fmt::format("{}{}\"\n{}{}\n", kBeginPragma, encode_host_text(host_text), front_end_text, kEndPragma);
}

std::optional<std::string> restore_host_text(std::string_view generated) {
  std::optional<std::string> result;
  while (true) {
    const size_t begin = generated.find(kBeginPragma);
    const size_t end = generated.find(kEndPragma);
    if (begin == std::string_view::npos && end == std::string_view::npos) break;
    if (end < begin || end == std::string_view::npos || generated.find(kBeginPragma, begin + 1) < end) {
      throw_error(ExitCode::check_failed, "nvcc's front end wrote `#pragma cudahost begin` and `end` out of order");
    }
    if (!result) result.emplace();
    result->append(generated.substr(0, begin + 1));
    result->append(decode_host_text(extract_between(generated.substr(begin), "\"", "\"")));
    generated.remove_prefix(end + kEndPragma.size());
  }
  if (result) result->append(generated);
  return result;
}

}  // namespace cudahost
