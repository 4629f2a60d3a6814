#include <array>
#include <charconv>
#include <limits>

#include "program.hpp"

namespace generator {
namespace {

constexpr std::uint64_t kSignedMaximum = std::numeric_limits<std::int64_t>::max();

std::string format_digits(std::uint64_t value, int base) {
  std::array<char, 64> buffer{};
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, base).ptr};
}

std::string insert_separators(Random& random, std::string digits) {
  if (random.draw_index(3) != 0) return digits;
  for (std::size_t position = digits.size() - 1; position > 0; --position)
    if (random.draw_index(3) == 0) digits.insert(position, "'");
  return digits;
}

std::uint64_t draw_magnitude(Random& random) {
  constexpr std::array kWidths{7U, 8U, 15U, 16U, 31U, 31U, 32U, 32U, 63U, 64U};
  const std::uint64_t maximum = ~std::uint64_t{0} >> (64 - kWidths[random.draw_index(kWidths.size())]);
  return random.draw_bool() ? maximum - 1 + random.draw_index(4) : random.draw_bits() & maximum;
}

void generate_integer(Random& random, Program& program) {
  constexpr std::array kBases{2, 8, 10, 10, 10, 16};
  for (int count = 0; count < 3; ++count) {
    const std::uint64_t value = draw_magnitude(random);
    const int base = kBases[random.draw_index(kBases.size())];
    // No signed type holds the decimal, and clang-cl reads 2^63 with LL as a minimum, which cannot be negated.
    const bool needs_unsigned = value > kSignedMaximum && (base == 10 || value == kSignedMaximum + 1);
    const std::string suffix = needs_unsigned || random.draw_index(4) == 0
                                   ? random.choose_string({"u", "U", "ul", "LU", "ull", "LLU"})
                                   : random.choose_string({"", "", "", "l", "L", "ll", "LL"});
    std::string prefix;
    if (base == 2) prefix = random.choose_string({"0b", "0B"});
    if (base == 8) prefix = "0";
    if (base == 16) prefix = random.choose_string({"0x", "0X"});
    const std::string literal = prefix + insert_separators(random, format_digits(value, base)) + suffix;
    program.add_constant("TYPE_INDEX($0) * 100 + sizeof($0)", {literal});
    program.add_constant(random.choose_string({"$0", "-$0", "-$0 < 0", "~$0", "-$0 / 3"}), {literal});
    program.add_runtime_value("load_volatile(-$0)", {literal});
  }
}

std::string draw_floating_literal(Random& random, bool is_float) {
  switch (random.draw_index(4)) {
    case 0:
      return is_float ? random.choose_string({"3.40282347e38", "1.17549435e-38", "1.4e-45", "16777217.", ".1",
                                              "1.00000005960464477539062501"})
                      : random.choose_string({"1.7976931348623157e308", "2.2250738585072014e-308", "4.9e-324", "1e23",
                                              "9007199254740993.", ".1", "9007199254740993.0000000001"});
    case 1:
      return substitute("0x$0.$1p$2$3", {random.draw_number(0, 19), format_digits(random.draw_bits() | 1U, 16),
                                         random.choose_string({"", "+", "-"}), random.draw_number(0, 50)});
    default:
      return substitute("$0.$1$2$3", {insert_separators(random, random.draw_number(1, 99999)),
                                      insert_separators(random, std::to_string(random.draw_bits())),
                                      random.choose_string({"e", "E+", "e-"}), random.draw_number(0, 30)});
  }
}

void generate_floating(Random& random, Program& program) {
  for (int count = 0; count < 3; ++count) {
    const std::string suffix = random.choose_string({"", "", "f", "F", "L"});
    const std::string literal = draw_floating_literal(random, suffix == "f" || suffix == "F") + suffix;
    program.add_constant("TYPE_INDEX($0) * 100 + sizeof($0)", {literal});
    if (suffix == "L") {
      // The device has no long double.
      program.add_host_value("get_bits($0)", {literal});
    } else {
      program.add_constant("encode_number($0)", {literal});
      program.add_runtime_value("get_bits(-$0)", {literal});
    }
  }
}

// One code unit under every prefix.
std::string draw_ascii_character(Random& random) {
  return random.choose_string({"a",   "Z",   " ",    "@",   "\\n",  "\\t", "\\a", "\\b",   "\\f",   "\\v",   "\\r",
                               "\\e", "\\E", "\\\\", "\\'", "\\\"", "\\?", "\\0", "\\033", "\\177", "\\x1b", "\\x7F"});
}

std::string draw_unicode_character(Random& random, bool allows_surrogates) {
  if (allows_surrogates && random.draw_index(3) == 0) return random.choose_string({"\\U0001F600", "\xf0\x9f\x98\x80"});
  return random.choose_string({"\\u00e9", "\\u20AC", "\\U000003b1", "\\u4e2d", "\xc3\xa9", "\xe2\x82\xac"});
}

std::string draw_numeric_escape(Random& random, const std::string& prefix) {
  const bool is_narrow = prefix.empty() || prefix == "u8";
  if (random.draw_bool()) return "\\" + format_digits(128 + random.draw_index(128), 8);
  return "\\x" + format_digits(128 + random.draw_index(is_narrow ? 128 : 50000), 16);
}

void generate_character(Random& random, Program& program) {
  for (int count = 0; count < 3; ++count) {
    const std::string prefix = random.choose_string({"", "", "u8", "u", "U", "L"});
    std::string body = draw_ascii_character(random);
    if (prefix != "u8" && random.draw_bool()) {
      body = prefix.empty() || random.draw_bool() ? draw_numeric_escape(random, prefix)
                                                  : draw_unicode_character(random, prefix == "U");
    }
    program.add_constant("$0'$1'", {prefix, body});
    program.add_constant("TYPE_INDEX($0'$1')", {prefix, body});
    program.add_runtime_value("load_volatile($0'$1')", {prefix, body});
  }
}

void generate_multicharacter(Random& random, Program& program) {
  std::string body;
  for (unsigned count = 2 + random.draw_index(3); count > 0; --count)
    body += random.choose_string({"R", "I", "z", " ", "\\n", "\\001", "\\x7f", "\\377"});
  program.add_constant("'$0'", {body});
  program.add_constant("TYPE_INDEX('$0')", {body});
  program.add_runtime_value("load_volatile('$0')", {body});
}

// Text that a rewriter must leave alone inside a literal.
std::string draw_source_fragment(Random& random) {
  return random.choose_string({"__attribute__((packed))", "[[gnu::unused]]", "__builtin_clz(1)", "// text", "/* text",
                               "#pragma pack(1)", "3000000000", "__PRETTY_FUNCTION__", "?\?=", "<<<1, 1>>>"});
}

void add_text_values(Program& program, const std::string& literal) {
  program.add_constant("hash_text($0)", {literal});
  program.add_constant("TYPE_INDEX($0[0]) * 10000 + sizeof($0)", {literal});
  program.add_runtime_value("hash_text($0)", {literal});
}

void generate_string(Random& random, Program& program) {
  const std::string prefix = random.choose_string({"", "", "u8", "u", "U", "L"});
  std::string literal = prefix + '"';
  for (unsigned count = 1 + random.draw_index(4); count > 0; --count) {
    const std::string piece = random.choose_string({draw_ascii_character(random), draw_unicode_character(random, true),
                                                    draw_numeric_escape(random, prefix), draw_source_fragment(random)});
    literal += piece;
    // A numeric escape would absorb a following digit.
    if (piece.starts_with("\\x") || piece == "\\0" || random.draw_index(4) == 0)
      literal += "\" " + random.choose_string({prefix, ""}) + '"';
  }
  add_text_values(program, literal + '"');
}

std::string draw_raw_string(Random& random, bool is_multiline) {
  const std::string prefix = random.choose_string({"", "", "u8", "u", "U", "L"});
  const std::string delimiter = random.choose_string({"", "x", "end"});
  std::string body;
  for (unsigned count = 1 + random.draw_index(4); count > 0; --count) {
    body += random.choose_string({"\\e", "\\u00e9", "\xc3\xa9", " \"", "'", "\\", "\t", delimiter.empty() ? "(" : ")\"",
                                  draw_source_fragment(random)});
    if (is_multiline) body += random.choose_string({"\n", "\n", "\n\n"});
  }
  return substitute("$0R\"$1($2)$1\"", {prefix, delimiter, body});
}

void generate_raw_string(Random& random, Program& program) {
  const bool is_multiline = random.draw_bool();
  const std::string literal = draw_raw_string(random, is_multiline);
  program.add_constant("hash_text($0)", {literal});
  program.add_runtime_value("hash_text($0)", {literal});
}

void generate_line_number(Random& random, Program& program) {
  program.add_declaration("constexpr int get_line(int line = __builtin_LINE()) { return line; }");
  program.add_declaration("constexpr auto& text = $0;", {draw_raw_string(random, true)});
  program.add_constant("__LINE__");
  program.add_constant(random.choose_string({"__builtin_LINE()", "get_line()"}));
  program.add_host_value("get_line() + sizeof(text) * 1000");
}

// A raw literal operator sees the spelling of the number.
void generate_user_defined(Random& random, Program& program) {
  program.add_declaration(
      "HOST_DEVICE constexpr Value operator\"\"_hash(const char* text) { return hash_string(text); }");
  const std::string literal =
      random.choose_string({std::to_string(draw_magnitude(random)), "0x" + format_digits(draw_magnitude(random), 16),
                            draw_floating_literal(random, false)});
  program.add_constant("$0_hash", {literal});
  program.add_runtime_value("$0_hash", {literal});
}

}  // namespace

std::vector<Category> get_literal_categories() {
  return {{"literal/integer", generate_integer},         {"literal/floating", generate_floating},
          {"literal/character", generate_character},     {"literal/multicharacter", generate_multicharacter},
          {"literal/string", generate_string},           {"literal/raw_string", generate_raw_string},
          {"literal/line_number", generate_line_number}, {"literal/user_defined", generate_user_defined}};
}

}  // namespace generator
