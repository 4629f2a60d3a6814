#include "shim/msvc/literals.hpp"

#include <boost/nowide/utf/utf.hpp>
#include <charconv>

namespace cudahost {
namespace {

// \x{1b}, \o{33} or \u{1b}, at the start of `text`. A hexadecimal escape would consume the digits after it.
std::string respell_delimited_escape(std::string_view text, char quote) {
  const std::string_view digits = extract_between(text, "{", "}");
  std::uint32_t value = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), value, text[1] == 'o' ? 8 : 16);
  if (value <= (text[1] == 'u' ? 0177U : 0777U)) return fmt::format("\\{:03o}", value);
  if (text[1] == 'u') return fmt::format("\\U{:08x}", value);
  return fmt::format("\\x{:x}{}", value, quote == '"' ? "\" \"" : "");
}

void translate_escapes(const TokenList& tokens, size_t index, Rewriter& rewriter) {
  const std::string_view text = tokens[index].text;
  for (size_t offset = text.find('\\'); offset < text.size(); offset = text.find('\\', offset + 2)) {
    const std::string_view escape = text.substr(offset);
    const std::string_view start = escape.substr(1, 2);
    if (start.starts_with('e') || start.starts_with('E')) {
      rewriter.replace_text(escape.substr(0, 2), "\\033");
    } else if (start == "x{" || start == "o{" || start == "u{") {
      rewriter.replace_text(escape.substr(0, escape.find('}') + 1), respell_delimited_escape(escape, text.back()));
    } else if (start == "N{") {
      rewriter.report_error(index, "nvcc's front end has no named character escapes: write \\u and the code point");
    }
  }
}

// clang copies such a byte into a narrow string.
void escape_invalid_utf8(const TokenList& tokens, size_t index, Rewriter& rewriter) {
  namespace utf = boost::nowide::utf;
  const std::string_view text = tokens[index].text;
  for (auto position = text.begin(); position != text.end();) {
    const auto start = position;
    if (utf::is_valid_codepoint(utf::utf_traits<char>::decode(position, text.end()))) continue;
    position = start + 1;
    const std::string escape = fmt::format("\\{:03o}", static_cast<unsigned char>(*start));
    if (is_raw_string(tokens[index])) {
      const std::string_view delimiter = extract_between(text, "\"", "(");
      rewriter.replace_text({start, position}, fmt::format(R"(){0}" "{1}" R"{0}()", delimiter, escape));
    } else {
      rewriter.replace_text({start, position}, escape);
    }
  }
}

// To clang-cl, as to MSVC's permissive mode, 0xffffffffffffffffLL is signed.
void translate_long_long(const TokenList& tokens, size_t index, Rewriter& rewriter) {
  const std::string text = to_lower_ascii(replace_all(tokens[index].text, "'", ""));
  if (!text.starts_with('0') || !text.ends_with("ll") || text.contains('u')) return;
  const int radix = text[1] == 'x' ? 16 : 2;
  const bool is_octal = text[1] != 'x' && text[1] != 'b';
  std::uint64_t value = 0;
  std::from_chars(text.data() + (is_octal ? 0 : 2), text.data() + text.size(), value, is_octal ? 8 : radix);
  if (value >> 63 != 0) rewriter.replace_token(index, fmt::format(" ((long long){}ULL)", value));
}

}  // namespace

bool translate_literals(const TokenList& tokens, Rewriter& rewriter) {
  bool has_unicode = !is_ascii(tokens.get_text());
  for (size_t index = 0; index < tokens.size(); ++index) {
    const Token& token = tokens[index];
    if (token.kind == TokenKind::number) translate_long_long(tokens, index, rewriter);
    if (token.kind != TokenKind::literal) continue;
    has_unicode = has_unicode || token.text.contains("\\u") || token.text.contains("\\U");
    if (!is_raw_string(token)) translate_escapes(tokens, index, rewriter);
    escape_invalid_utf8(tokens, index, rewriter);
  }
  return has_unicode;
}

}  // namespace cudahost
