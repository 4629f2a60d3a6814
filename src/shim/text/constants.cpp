#include "shim/text/constants.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <optional>

namespace cudahost {
namespace {

template <typename Number>
std::optional<Number> parse_floating(std::string_view digits) {
  const bool is_hexadecimal = digits.starts_with("0x") || digits.starts_with("0X");
  if (is_hexadecimal) digits.remove_prefix(2);
  Number value{};
  const char* const end = digits.data() + digits.size();
  const auto result =
      std::from_chars(digits.data(), end, value, is_hexadecimal ? std::chars_format::hex : std::chars_format::general);
  return result.ec == std::errc() && result.ptr == end ? std::optional(value) : std::nullopt;
}

// The front end rounds to double first, and then rounds a tie away from zero.
void respell_float(const TokenList& tokens, size_t index, Rewriter& rewriter) {
  constexpr std::uint64_t kDiscardedBits = (1ULL << 29) - 1;
  constexpr std::uint64_t kTie = 1ULL << 28;
  const std::string_view text = tokens[index].text;
  const bool is_hexadecimal = text.contains('x') || text.contains('X');
  if (text.find_first_of(is_hexadecimal ? "pP" : ".eE") == std::string_view::npos) return;
  const std::string digits = replace_all(text.substr(0, text.size() - 1), "'", "");
  const auto as_double = parse_floating<double>(digits);
  if (!as_double || (std::bit_cast<std::uint64_t>(*as_double) & kDiscardedBits) != kTie) return;
  if (const auto as_float = parse_floating<float>(digits)) {
    rewriter.replace_token(index, fmt::format("{:.17e}f", static_cast<double>(*as_float)));
  }
}

// The front end extends the sign of each byte.
void respell_multicharacter(const TokenList& tokens, size_t index, Rewriter& rewriter) {
  std::string_view rest = tokens[index].text.substr(1);
  std::uint32_t value = 0;
  int byte_count = 0;
  bool has_high_byte = false;
  for (; rest.size() > 1; ++byte_count) {
    std::uint32_t byte = static_cast<unsigned char>(rest.front());
    const char* next = rest.data() + 1;
    if (rest.starts_with("\\x")) {
      next = std::from_chars(rest.data() + 2, rest.data() + rest.size(), byte, 16).ptr;
    } else if (rest.starts_with('\\')) {
      const std::string_view digits = rest.substr(1, 3);
      next = std::from_chars(digits.data(), digits.data() + digits.size(), byte, 8).ptr;
      if (next == digits.data()) {
        constexpr std::string_view kSimpleEscapes = "a\ab\be\033f\fn\nr\rt\tv\v\\\\''\"\"??";
        const size_t escape_index = kSimpleEscapes.find(*next++);
        if (escape_index >= kSimpleEscapes.size() - 1) return;
        byte = static_cast<unsigned char>(kSimpleEscapes[escape_index + 1]);
      }
    }
    has_high_byte = has_high_byte || byte > 127;
    value = value << 8 | (byte & 255);
    rest.remove_prefix(static_cast<size_t>(next - rest.data()));
  }
  if (byte_count > 1 && has_high_byte) rewriter.replace_token(index, fmt::format(" ((int){}U)", value));
}

// The front end reads each piece of u"a" "\x1234" by its own prefix, and so truncates the second.
// Returns the last token of the concatenation that starts at `first`.
size_t propagate_string_prefix(const TokenList& tokens, size_t first, Rewriter& rewriter) {
  const auto get_prefix = [&](size_t index) {
    return tokens[index].text.substr(0, tokens[index].text.find_first_of("R\""));
  };
  size_t end = first;
  std::string_view prefix;
  for (; tokens[end].kind == TokenKind::literal && tokens[end].text.ends_with('"'); ++end) {
    prefix = std::max(prefix, get_prefix(end));
  }
  for (size_t index = first; index < end && !prefix.empty(); ++index) {
    const std::string_view text = tokens[index].text;
    if (get_prefix(index).empty() && (text.contains('\\') || !is_ascii(text)))
      rewriter.insert_before(index, fmt::format(" {}", prefix));
  }
  return end - 1;
}

}  // namespace

void respell_constants(const TokenList& tokens, Rewriter& rewriter) {
  for (size_t index = 0; index < tokens.size(); ++index) {
    const Token& token = tokens[index];
    if (token.kind == TokenKind::number && (token.text.ends_with('f') || token.text.ends_with('F'))) {
      respell_float(tokens, index, rewriter);
    } else if (token.kind == TokenKind::literal && token.text.starts_with('\'')) {
      respell_multicharacter(tokens, index, rewriter);
    } else if (token.kind == TokenKind::literal && token.text.ends_with('"')) {
      index = propagate_string_prefix(tokens, index, rewriter);
    }
  }
}

}  // namespace cudahost
