#include <fmt/format.h>

#include <array>

#include "base/text.hpp"
#include "shim/text/definitions.hpp"

namespace cudahost {
namespace {

using enum Definition::Kind;

struct IntegerType {
  const char* suffix;
  const char* name;  // without `unsigned`
};
constexpr std::array<IntegerType, 3> kSuffixedIntegers{{{"", "int"}, {"l", "long"}, {"ll", "long long"}}};
constexpr std::array<IntegerType, 4> kSizedIntegers{
    {{"8", "char"}, {"16", "short"}, {"32", "int"}, {"64", "long long"}}};

// In `text`, `#` is the integer type.
void add_for_type(Definitions& definitions, std::string_view stem, const IntegerType& type, Definition::Kind kind,
                  std::string_view text) {
  definitions.push_back({fmt::format("__builtin_{}{}", stem, type.suffix), kind, replace_all(text, "#", type.name)});
}

// The other bit counts are written in these two, which are one instruction each on the device.
void add_basic_bit_counts(Definitions& definitions, const Dialect& dialect) {
  const auto add_count = [&](std::string_view name, std::string_view instruction, std::string body) {
    std::string text;
    if (!dialect.is_microsoft) {
      body = fmt::format("return __builtin_{}ll(x);", name);
    } else if (dialect.is_device_pass) {
      text = fmt::format(
          R"($ inline int @_ptx(unsigned long long x) {{ int n; asm("{}.b64 %0, %1;" : "=r"(n) : "l"(x)); return n; }})",
          instruction);
      body.insert(0, "if (!__builtin_is_constant_evaluated()) return @_ptx(x); ");
    }
    text += fmt::format("$ constexpr int @(unsigned long long x) noexcept {{ {} }}", body);
    definitions.push_back({fmt::format("__cudahost_{}", name), support, text});
  };
  add_count("clz", "clz", "int n = 64; for (; x != 0; x >>= 1) --n; return n;");
  add_count("popcount", "popc", "int n = 0; for (; x != 0; x &= x - 1) ++n; return n;");
}

void add_bit_counts(Definitions& definitions, const Dialect& dialect) {
  // The front end has device code for `clz` and `popcount` of int and long long, where it emulates GCC or clang.
  const auto get_kind = [&](const IntegerType& type) {
    return dialect.is_microsoft || std::string_view(type.suffix).size() == 1 ? device_function : function;
  };
  for (const IntegerType& type :
       {IntegerType{"s", "short"}, kSuffixedIntegers[0], kSuffixedIntegers[1], kSuffixedIntegers[2]}) {
    add_for_type(definitions, "clz", type, get_kind(type),
                 "$ constexpr int @(unsigned # x) noexcept { return __cudahost_clz(x) - 64 + 8 * int(sizeof x); }");
    add_for_type(
        definitions, "ctz", type, device_function,
        "$ constexpr int @(unsigned # x) noexcept { return __cudahost_popcount((unsigned #)(~x & (x - 1))); }");
  }
  for (const IntegerType& type : kSuffixedIntegers) {
    add_for_type(definitions, "popcount", type, get_kind(type),
                 "$ constexpr int @(unsigned # x) noexcept { return __cudahost_popcount(x); }");
    add_for_type(definitions, "parity", type, device_function,
                 "$ constexpr int @(unsigned # x) noexcept { return __cudahost_popcount(x) & 1; }");
    add_for_type(
        definitions, "ffs", type, device_function,
        "$ constexpr int @(# x) noexcept { unsigned # u = x; return u ? __cudahost_popcount(u ^ (u - 1)) : 0; }");
    add_for_type(definitions, "clrsb", type, device_function,
                 "$ constexpr int @(# x) noexcept { return __cudahost_clz(2ULL * (x < 0 ? ~x : x) + 1) - 64 + 8 * "
                 "int(sizeof x); }");
  }
  // These take any unsigned type, 128 bits included.
  definitions.insert(
      definitions.end(),
      {{"__cudahost_high", support,
        "template <class T> $ constexpr unsigned long long @(T x) { return sizeof x > 8 ? (unsigned long long)(x >> 4 "
        "* "
        "sizeof x) : 0; }"},
       {"__builtin_popcountg", device_function,
        "template <class T> $ constexpr int @(T x) noexcept { return __cudahost_popcount(__cudahost_high(x)) + "
        "__cudahost_popcount((unsigned long long)x); }"},
       {"__builtin_clzg", device_function,
        "template <class T> $ constexpr int @(T x, int zero = 0) noexcept { return x == 0 ? zero : __cudahost_high(x) "
        "? "
        "__cudahost_clz(__cudahost_high(x)) : __cudahost_clz((unsigned long long)x) - 64 + 8 * int(sizeof x); }"},
       {"__builtin_ctzg", device_function,
        "template <class T> $ constexpr int @(T x, int zero = 0) noexcept { const T low = T(~x & (x - 1)); return x == "
        "0 ? "
        "zero : __cudahost_popcount(__cudahost_high(low)) + __cudahost_popcount((unsigned long long)low); }"}});
}

void add_bit_permutations(Definitions& definitions) {
  for (const IntegerType& type : kSizedIntegers) {
    // The result has the type uint64_t, which is `unsigned long` where that is wide enough.
    const auto add = [&](std::string_view stem, std::string_view text) {
      const char* result = type.suffix == std::string_view("64") ? "decltype(0xffffffffffffffff)" : "unsigned #";
      add_for_type(definitions, stem, type, device_function, fmt::format("$ constexpr {} @{}", result, text));
    };
    add("bswap",
        "(unsigned # x) noexcept { unsigned # r = 0; for (unsigned i = 0; i < 8 * sizeof x; i += 8) r = r << 8 | (x >> "
        "i & "
        "255); return r; }");
    add("bitreverse",
        "(unsigned # x) noexcept { unsigned # r = 0; for (unsigned i = 0; i < 8 * sizeof x; ++i) r = r << 1 | (x >> i "
        "& "
        "1); return r; }");
    add("rotateleft",
        "(unsigned # x, unsigned # n) noexcept { return x << n % (8 * sizeof x) | x >> (0U - n) % (8 * sizeof x); }");
    add("rotateright",
        "(unsigned # x, unsigned # n) noexcept { return x >> n % (8 * sizeof x) | x << (0U - n) % (8 * sizeof x); }");
  }
}

// Computes in sign and magnitude, so that operands and result may have any three integer types.
constexpr const char* kCheckedArithmetic = R"(
template <class W, class T> $ constexpr W __cudahost_magnitude(T x) { return __cudahost_is_negative(x) ? W(0) - W(x) : W(x); }
template <char operation, class A, class B, class R> $ constexpr bool @(A a, B b, R* result) {
  using W = typename __cudahost_word<(sizeof(A) > 8 || sizeof(B) > 8 || sizeof(R) > 8)>::type;
  const W x = __cudahost_magnitude<W>(a), y = __cudahost_magnitude<W>(b);
  const bool x_negative = __cudahost_is_negative(a), y_negative = __cudahost_is_negative(b) != (operation == '-');
  W size = x + y;
  bool negative = x_negative, carry = false;
  if (operation == '*') {
    size = x * y;
    negative = x_negative != y_negative;
    carry = sizeof(A) + sizeof(B) > sizeof(W) && x != 0 && size / x != y;
  } else if (x_negative == y_negative) {
    carry = size < x;
  } else {
    size = x < y ? y - x : x - y;
    negative = x < y ? y_negative : x_negative;
  }
  *result = R(negative ? W(0) - size : size);
  return carry || __cudahost_magnitude<W>(*result) != size || (size != 0 && __cudahost_is_negative(*result) != negative);
})";

void add_checked_arithmetic(Definitions& definitions, const Dialect& dialect) {
  definitions.push_back({"__cudahost_word", support,
                         fmt::format("template <bool> struct @ {{ using type = unsigned long long; }};\n"
                                     "template <> struct @<true> {{ using type = {}; }};",
                                     dialect.is_microsoft ? "__cudahost_uint128" : "__uint128_t")});
  definitions.push_back({"__cudahost_overflow", support, kCheckedArithmetic});
  for (const auto& [name, operation] : {std::pair("add", '+'), std::pair("sub", '-'), std::pair("mul", '*')}) {
    const std::string body = fmt::format(" noexcept {{ return __cudahost_overflow<'{}'>(a, b, r); }}", operation);
    definitions.push_back({fmt::format("__builtin_{}_overflow", name), device_function,
                           "template <class A, class B, class R> $ constexpr bool @(A a, B b, R* r)" + body});
    for (const IntegerType& type : kSuffixedIntegers) {
      for (const std::string sign : {"signed", "unsigned"}) {
        definitions.push_back(
            {fmt::format("__builtin_{}{}{}_overflow", sign.front(), name, type.suffix), device_function,
             fmt::format("$ constexpr bool @({0} {1} a, {0} {1} b, {0} {1}* r){2}", sign, type.name, body)});
      }
    }
  }
  for (const IntegerType& type : {IntegerType{"b", "char"}, IntegerType{"s", "short"}, kSuffixedIntegers[0],
                                  kSuffixedIntegers[1], kSuffixedIntegers[2]}) {
    const std::string head =
        "$ constexpr unsigned # @(unsigned # a, unsigned # b, unsigned # in, unsigned #* out) noexcept";
    add_for_type(definitions, "addc", type, device_function,
                 head + " { const unsigned # s = a + b, r = s + in; *out = s < a || r < s; return r; }");
    add_for_type(definitions, "subc", type, device_function,
                 head + " { const unsigned # d = a - b, r = d - in; *out = a < b || d < in; return r; }");
  }
}

void add_miscellaneous(Definitions& definitions, const Dialect& dialect) {
  const std::string trap = dialect.is_device_pass
                               ? R"($ inline void @() noexcept { asm volatile("trap;"); for (;;) {} })"
                               : "$ void @() noexcept;";
  definitions.insert(
      definitions.end(),
      {{"__builtin_expect", function, "$ constexpr long @(long x, long) noexcept { return x; }"},
       {"__builtin_expect_with_probability", device_function,
        "$ constexpr long @(long x, long, double) noexcept { return x; }"},
       {"__builtin_unpredictable", device_function, "$ constexpr long @(long x) noexcept { return x; }"},
       {"__builtin_constant_p", function,
        "template <class T> $ constexpr int @(T) noexcept { return __builtin_is_constant_evaluated(); }"},
       {"__builtin_inf", function, "$ constexpr double @() noexcept { return __builtin_huge_val(); }"},
       {"__builtin_inff", function, "$ constexpr float @() noexcept { return __builtin_huge_valf(); }"},
       {"__builtin_isnan", function, "template <class T> $ constexpr int @(T x) noexcept { return x != x; }"},
       {"__builtin_isinf", function,
        "template <class T> $ constexpr int @(T x) noexcept { return x == __builtin_huge_valf() || x == "
        "-__builtin_huge_valf(); }"},
       {"__builtin_isfinite", function,
        "template <class T> $ constexpr int @(T x) noexcept { return x < __builtin_huge_valf() && x > "
        "-__builtin_huge_valf(); }"},
       {"__builtin_prefetch", function, "$ inline void @(const void*, int = 0, int = 0) noexcept {}"},
       {"__builtin_trap", function, "[[noreturn]] " + trap},
       {"__builtin_unreachable", function, "[[noreturn]] " + trap},
       {"__builtin_memset", function,
        "$ inline void* @(void* to, int x, decltype(sizeof 0) n) noexcept { while (n-- != 0) ((char*)to)[n] = char(x); "
        "return to; }"}});
  for (const char* name : {"__builtin_memcpy", "__builtin_memmove"}) {
    definitions.push_back(
        {name, function,
         "$ inline void* @(void* to, const void* from, decltype(sizeof 0) n) noexcept { for (decltype(n) "
         "i = 0; i < n; ++i) { const auto k = to <= from ? i : n - 1 - i; ((char*)to)[k] = ((const "
         "char*)from)[k]; } return to; }"});
  }
}

// The front end on Windows evaluates these in constant expressions, and drops their other calls from device code.
void add_string_functions(Definitions& definitions) {
  struct StringFunction {
    const char* name;
    const char* signature;  // `#` is the character type
    const char* arguments;
    const char* body;
  };
  constexpr const char* kLength = "decltype(sizeof 0) n = 0; while (a[n]) ++n; return n;";
  constexpr const char* kFind = "for (; n != 0; --n, ++a) if (*a == (#)c) return (#*)a; return nullptr;";
  constexpr std::array<StringFunction, 8> kFunctions{{
      {"strlen", "decltype(sizeof 0) @(const #* a)", "a", kLength},
      {"wcslen", "decltype(sizeof 0) @(const #* a)", "a", kLength},
      {"char_memchr", "#* @(const #* a, int c, decltype(sizeof 0) n)", "a, c, n", kFind},
      {"wmemchr", "#* @(const #* a, # c, decltype(sizeof 0) n)", "a, c, n", kFind},
      {"strcmp", "int @(const #* a, const #* b)", "a, b",
       "for (; *a && *a == *b; ++a) ++b; return (unsigned char)*a - (unsigned char)*b;"},
      {"strncmp", "int @(const #* a, const #* b, decltype(sizeof 0) n)", "a, b, n",
       "for (; n != 0 && *a && *a == *b; --n, ++a) ++b; return n ? (unsigned char)*a - (unsigned char)*b : 0;"},
      {"wmemcmp", "int @(const #* a, const #* b, decltype(sizeof 0) n)", "a, b, n",
       "for (; n != 0 && *a == *b; --n, ++a) ++b; return n ? *a - *b : 0;"},
      {"memcmp", "int @(const void* a, const void* b, decltype(sizeof 0) n)", "a, b, n",
       "auto x = (const unsigned char*)a, y = (const unsigned char*)b; for (; n != 0 && *x == *y; --n, ++x) ++y; "
       "return "
       "n ? *x - *y : 0;"},
  }};
  for (const auto& [name, signature, arguments, body] : kFunctions) {
    const std::string text =
        fmt::format("$ constexpr {} noexcept {{ if (__builtin_is_constant_evaluated()) return __builtin_{}({}); {} }}",
                    signature, name, arguments, body);
    definitions.push_back({fmt::format("__builtin_{}", name), device_function,
                           replace_all(text, "#", *name == 'w' ? "wchar_t" : "char")});
  }
}

// The host gives these no signature, because their types follow their arguments.
void add_generic_declarations(Definitions& definitions) {
  const auto add = [&](std::string_view prefix, std::string_view names, const char* text) {
    for (const std::string_view name : split(names, " ")) {
      definitions.push_back({fmt::format("{}{}", prefix, name), host_function, text});
    }
  };
  constexpr const char* kReturnsPointee = "template <class T, class... A> $ T @(const volatile T*, A...) noexcept;";
  constexpr const char* kReturnsBool = "template <class... A> $ bool @(A...) noexcept;";
  constexpr const char* kReturnsVoid = "template <class... A> $ void @(A&&...) noexcept;";
  add("__atomic_",
      "load_n exchange_n fetch_add fetch_sub fetch_and fetch_or fetch_xor fetch_nand add_fetch sub_fetch and_fetch "
      "or_fetch xor_fetch nand_fetch",
      kReturnsPointee);
  add("__atomic_", "compare_exchange compare_exchange_n test_and_set always_lock_free is_lock_free", kReturnsBool);
  add("__atomic_", "load store store_n exchange clear thread_fence signal_fence", kReturnsVoid);
  add("__sync_",
      "fetch_and_add fetch_and_sub fetch_and_or fetch_and_and fetch_and_xor add_and_fetch sub_and_fetch or_and_fetch "
      "and_and_fetch xor_and_fetch val_compare_and_swap lock_test_and_set",
      kReturnsPointee);
  add("__sync_", "bool_compare_and_swap", kReturnsBool);
  add("__sync_", "synchronize lock_release", kReturnsVoid);
  add("__builtin_", "va_start va_end va_copy", kReturnsVoid);
  add("__builtin_", "nontemporal_load", kReturnsPointee);
  add("__builtin_", "nontemporal_store", kReturnsVoid);
  add("__builtin_elementwise_", "abs min max add_sat sub_sat ceil floor trunc sqrt fma popcount",
      "template <class T, class... A> $ T @(T, A...) noexcept;");
}

// MSVC's intrinsics that clang lacks, and that headers call under _MSC_VER.
void add_wide_divisions(Definitions& definitions) {
  for (const auto& [name, type, instruction] :
       {std::tuple("_udiv128", "unsigned long long", "divq"), std::tuple("_div128", "long long", "idivq")}) {
    const std::string signature = fmt::format("{0} @({0} high, {0} low, {0} divisor, {0}* remainder)", type);
    definitions.push_back(
        {name, host_function, "$ " + signature + ";",
         fmt::format(R"(static inline {} {{ __asm__("{} %2" : "+a"(low), "+d"(high) : "r"(divisor) : "cc"); )"
                     "if (remainder) *remainder = high; return low; }}",
                     signature, instruction)});
  }
}

}  // namespace

Definitions get_builtin_function_definitions(const Dialect& dialect) {
  Definitions definitions;
  add_basic_bit_counts(definitions, dialect);
  add_bit_counts(definitions, dialect);
  add_bit_permutations(definitions);
  add_checked_arithmetic(definitions, dialect);
  add_miscellaneous(definitions, dialect);
  add_generic_declarations(definitions);
  if (dialect.is_microsoft) {
    add_string_functions(definitions);
    add_wide_divisions(definitions);
  }
  return definitions;
}

}  // namespace cudahost
