#include "shim/msvc/dialect.hpp"

namespace cudahost {
namespace {

// No condition calls a function: in this header the front end reported no failure of such a condition.
constexpr std::string_view kDialectAssertions = R"(#define __CUDAHOST_REQUIRE(condition, options) \
  static_assert(condition, "cudahost: nvcc's front end has another dialect than the host: give nvcc -Xcudafe " options);
__CUDAHOST_REQUIRE(sizeof(3000000000) == 8, "--no_ms_permissive,--deprecated_string_conv")
#ifdef _CHAR_UNSIGNED
__CUDAHOST_REQUIRE(char(-1) > 0, "--unsigned_chars")
#else
__CUDAHOST_REQUIRE(char(-1) < 0, "--signed_chars")
#endif
#ifdef __cpp_char8_t
__CUDAHOST_REQUIRE(!__is_convertible_to(decltype(+u8""), const char*), "--char8_t")
#else
__CUDAHOST_REQUIRE(__is_convertible_to(decltype(+u8""), const char*), "--no_char8_t")
#endif
#ifndef _NATIVE_WCHAR_T_DEFINED
__CUDAHOST_REQUIRE(__is_convertible_to(decltype(+L""), const unsigned short*), "--no_wchar_t_keyword")
#endif
#undef __CUDAHOST_REQUIRE
)";

// Empty when no option sets it.
std::string find_default_packing(const ClCall& call) {
  std::string packing;
  for (const std::string& argument : call.arguments) {
    for (const std::string_view option : {"-Zp", "-fpack-struct", "-clang:-fpack-struct", "/clang:-fpack-struct"}) {
      if (!argument.starts_with(option)) continue;
      const std::string value = replace_all(argument.substr(option.size()), "=", "");
      if (value.find_first_not_of("0123456789") == std::string::npos) packing = value.empty() ? "1" : value;
    }
  }
  return packing;
}

}  // namespace

Strings get_front_end_dialect_options() {
  // MSVC's permissive mode has other name lookup, overloads and types of literals than clang.
  // Outside that mode the front end would reject `char* p = "text"`, which clang accepts.
  return {"--no_ms_permissive", "--deprecated_string_conv"};
}

std::string_view get_dialect_assertions() { return kDialectAssertions; }

void apply_default_packing(const TokenList& tokens, const ClCall& call, Rewriter& rewriter) {
  const std::string packing = find_default_packing(call);
  if (packing.empty() || tokens.size() == 0) return;
  const std::string pragma = fmt::format("#pragma pack({})", packing);
  rewriter.insert_lines_before(0, pragma + '\n');
  for (size_t index = 0; index < tokens.size(); ++index) {
    const Token& token = tokens[index];
    if (token.kind == TokenKind::directive && replace_all(trim_whitespace(token.text), " ", "") == "#pragmapack()") {
      rewriter.replace_token(index, pragma);
    }
  }
}

}  // namespace cudahost
