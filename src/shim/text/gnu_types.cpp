#include <fmt/format.h>

#include "base/text.hpp"
#include "shim/text/definitions.hpp"

namespace cudahost {
namespace {

// `x < 0` would cause a warning for an unsigned type.
constexpr const char* kIsNegative = "template <class T> $ constexpr bool @(T x) { return !(x > T(0)) && x != T(0); }";

constexpr const char* kEnableIf =
    "template <bool, class T> struct @ {}; template <class T> struct @<true, T> { using type = T; };";

// It has the size, the alignment and the operators' types of the host's vector. Only construction and subscripts have
// device code.
std::string format_vector_class() {
  std::string text = R"(template <class E, int size> struct @;
template <int> struct @_mask { using type = long long; };
template <> struct @_mask<1> { using type = signed char; };
template <> struct @_mask<2> { using type = short; };
template <> struct @_mask<4> { using type = int; };
template <class E, int size> struct __declspec(align(size)) @ {
  char bytes[size];
  using Mask = @<typename @_mask<sizeof(E)>::type, size>;
  @() = default;
  template <class... R> $ @(E first, R... rest) : bytes{} {
    const E elements[] = {first, E(rest)...};
    for (unsigned i = 0; i < sizeof elements; ++i) bytes[i] = ((const char*)elements)[i];
  }
  template <class I, typename __cudahost_if<sizeof(I) == size && sizeof(E) != size && !__is_class(I), int>::type = 0> $ explicit @(I);
  template <class F> $ explicit @(@<F, size>);
  $ explicit operator long long() const;
  $ explicit operator unsigned long long() const;
  $ E& operator[](long long i) { return ((E*)bytes)[i]; }
  $ E operator[](long long i) const { return ((const E*)bytes)[i]; }
  $ @ operator-() const; $ @ operator+() const; $ @ operator~() const;
)";
  for (const std::string_view operation : split("+ - * / % & | ^ << >>", " ")) {
    text += fmt::format(
        "  $ @ operator{0}(@) const; $ @ operator{0}(E) const; $ @& operator{0}=(@); $ @& operator{0}=(E);\n",
        operation);
  }
  for (const std::string_view operation : split("== != < > <= >=", " ")) {
    text += fmt::format("  $ Mask operator{}(@) const;\n", operation);
  }
  text += "};\n";
  for (const std::string_view operation : split("+ - * /", " ")) {
    text += fmt::format(
        "template <class E, int size> $ @<E, size> operator{}(typename __cudahost_if<true, E>::type, @<E, size>);\n",
        operation);
  }
  return text;
}

constexpr const char* kHostVector =
    R"(template <class E, int size> struct @_of { typedef E type __attribute__((__vector_size__(size))); };
template <class E, int size> using @ = typename @_of<E, size>::type;)";

// A typedef's alignment makes no new type, so a pointer to __m128i converts to one to __m128i_u.
constexpr const char* kAlignedVector = "template <class E, int size, int> using @ = __cudahost_vector<E, size>;";
constexpr const char* kHostAlignedVector = R"(template <class E, int size, int alignment> struct @_of {
  typedef E type __attribute__((__vector_size__(size), __aligned__(alignment)));
};
template <class E, int size, int alignment> using @ = typename @_of<E, size, alignment>::type;)";

constexpr const char* kIntegerClass = R"(template <bool> struct @;
template <class T> struct @_rank { static constexpr int value = __is_enum(T) ? 1 : 0; };
template <bool is_signed> struct @_rank<@<is_signed>> { static constexpr int value = is_signed ? 2 : 3; };
RANKS
template <class A, class B, bool = (@_rank<A>::value < @_rank<B>::value)> struct @_common { using type = B; };
template <class A, class B> struct @_common<A, B, false> { using type = A; };
template <class A, class B, class R = typename @_common<A, B>::type> using @_result = typename __cudahost_if<
    @_rank<A>::value && @_rank<B>::value && (@_rank<A>::value / 2 == 1 || @_rank<B>::value / 2 == 1), R>::type;
template <bool is_signed> struct alignas(16) @ {
  using U = unsigned long long;
  U low, high;
  @() = default;
  $ constexpr @(U l, U h) : low(l), high(h) {}
  template <bool other> $ constexpr @(@<other> x) : low(x.low), high(x.high) {}
  template <class T, typename __cudahost_if<@_rank<T>::value == 1, int>::type = 0>
  $ constexpr @(T x) : low(U(x)), high(__cudahost_is_negative(x) ? ~0ULL : 0) {}
  template <class T, typename __cudahost_if<@_rank<T>::value == 4, long>::type = 0> $ @(T);
  $ constexpr operator bool() const { return (low | high) != 0; }
  template <class T, typename __cudahost_if<@_rank<T>::value == 1, int>::type = 0>
  $ constexpr operator T() const { return T(low); }
  template <class T, typename __cudahost_if<@_rank<T>::value == 4, long>::type = 0> $ operator T() const;
  $ constexpr bool is_negative() const { return is_signed && high >> 63; }
  $ constexpr bool is_less(@ b) const { return is_negative() != b.is_negative() ? is_negative() : high != b.high ? high < b.high : low < b.low; }
  $ constexpr @ add(@ b) const { return {low + b.low, high + b.high + (low + b.low < low)}; }
  $ constexpr @ operator~() const { return {~low, ~high}; }
  $ constexpr @ operator-() const { return (~*this).add(1); }
  $ constexpr @ operator+() const { return *this; }
  $ constexpr bool operator!() const { return (low | high) == 0; }
  $ constexpr @& operator++() { return *this = add(1); }
  $ constexpr @& operator--() { return *this = add(-1); }
  $ constexpr @ operator++(int) { return (++*this).add(-1); }
  $ constexpr @ operator--(int) { return (--*this).add(1); }
  $ constexpr @ shift_left(U n) const { return n >= 64 ? @(0, low << (n - 64)) : @(low << n, high << n | low >> 1 >> (63 - n)); }
  $ constexpr @ shift_right(U n) const {
    if (is_negative()) return ~(~*this).shift_right(n);
    return n >= 64 ? @(high >> (n - 64), 0) : @(low >> n | high << 1 << (63 - n), high >> n);
  }
  $ constexpr @ multiply(@ b) const {
    const U half = 0xffffffff, a0 = low & half, a1 = low >> 32, b0 = b.low & half, b1 = b.low >> 32;
    const U middle = a1 * b0 + (a0 * b0 >> 32), carry = (middle >> 32) + ((a0 * b1 + (middle & half)) >> 32);
    return {low * b.low, a1 * b1 + carry + low * b.high + high * b.low};
  }
  $ constexpr @ divide(@ b) const {
    const @<false> dividend = is_negative() ? -*this : *this, divisor = b.is_negative() ? -b : b;
    @<false> quotient = 0, rest = 0;
    for (int bit = 127; bit >= 0; --bit) {
      const bool carry = rest.high >> 63;
      rest = rest.shift_left(1).add(dividend.shift_right(bit).low & 1);
      const bool fits = carry || !rest.is_less(divisor);
      if (fits) rest = rest.add(-divisor);
      quotient = quotient.shift_left(1).add(fits);
    }
    return is_negative() != b.is_negative() ? -quotient : quotient;
  }
};
template <class A, class B> $ constexpr @_result<A, B, A> operator<<(A a, B b) { return A(@<false>(a).shift_left(@<false>(b).low)); }
template <class A, class B> $ constexpr @_result<A, B, A> operator>>(A a, B b) {
  return A(@<__cudahost_is_negative(A(-1))>(a).shift_right(@<false>(b).low));
}
)";

// Its operators take the usual arithmetic conversions. Conversions to and from floating point have no device code.
std::string format_integer_class() {
  std::string ranks;
  const auto add_ranks = [&](std::string_view types, int rank) {
    for (const std::string_view type : split(types, ",")) {
      ranks += fmt::format("template <> struct @_rank<{}> {{ static constexpr int value = {}; }};\n", type, rank);
    }
  };
  add_ranks(
      "bool,char,signed char,unsigned char,__wchar_t,char16_t,char32_t,short,unsigned short,int,unsigned,long,unsigned "
      "long,long long,unsigned long long",
      1);
  add_ranks("float,double,long double", 4);

  std::string operators;
  const auto add_operator = [&](std::string_view symbol, std::string_view result, std::string_view value) {
    operators += fmt::format(
        "template <class A, class B, class T = @_result<A, B>, typename __cudahost_if<@_rank<T>::value != 4, "
        "int>::type = 0>"
        " $ constexpr {} operator{}(A left, B right) {{ const T a = left, b = right; return {}; }}\n"
        "template <class A, class B, class T = @_result<A, B>, typename __cudahost_if<@_rank<T>::value == 4, "
        "long>::type = "
        "0> $ {} operator{}(A, B);\n",
        result, symbol, value, result, symbol);
  };
  add_operator("<", "bool", "a.is_less(b)");
  add_operator(">", "bool", "b.is_less(a)");
  add_operator("<=", "bool", "!b.is_less(a)");
  add_operator(">=", "bool", "!a.is_less(b)");
  add_operator("==", "bool", "a.low == b.low && a.high == b.high");
  add_operator("!=", "bool", "a.low != b.low || a.high != b.high");
  add_operator("+", "T", "a.add(b)");
  add_operator("-", "T", "a.add(-b)");
  add_operator("*", "T", "a.multiply(b)");
  add_operator("/", "T", "a.divide(b)");
  add_operator("%", "T", "a.add(-a.divide(b).multiply(b))");
  for (const std::string_view symbol : split("& | ^", " ")) {
    add_operator(symbol, "T", fmt::format("T(a.low {0} b.low, a.high {0} b.high)", symbol));
  }
  std::string assignments;
  for (const std::string_view symbol : split("+ - * / % & | ^ << >>", " ")) {
    assignments += fmt::format(
        "template <class A, class B> $ constexpr @_result<A, B, A&> operator{0}=(A& a, B b) {{ return a = A(a {0} b); "
        "}}\n",
        symbol);
  }
  std::string text = replace_all(kIntegerClass, "RANKS", ranks);
  return text.insert(text.find("template <class A, class B> $ constexpr"), operators) + assignments;
}

// Its conversions have no device code.
constexpr const char* kHalfFloat =
    "struct @ { unsigned short bits; @() = default; $ @(double); $ operator float() const; };";

constexpr const char* kHostInteger = R"(template <bool> struct @_of { using type = __int128_t; };
template <> struct @_of<false> { using type = __uint128_t; };
template <bool is_signed> using @ = typename @_of<is_signed>::type;)";

}  // namespace

Definitions get_gnu_type_definitions(const Dialect& dialect) {
  using enum Definition::Kind;
  Definitions definitions{
      {"__cudahost_is_negative", support, kIsNegative}, {"__bf16", type, kHalfFloat}, {"_Float16", type, kHalfFloat}};
  if (!dialect.is_microsoft) return definitions;
  definitions.insert(
      definitions.end(),
      {
          {"__cudahost_if", support, kEnableIf},
          {"__cudahost_vector", support, format_vector_class(), kHostVector},
          {"__cudahost_aligned_vector", support, kAlignedVector, kHostAlignedVector},
          {"__builtin_shufflevector", host_function,
           "template <class E, int size, class V, class... I> $ __cudahost_vector<E, sizeof(E) * sizeof...(I)> "
           "@(__cudahost_vector<E, size>, V, I...) noexcept;"},
          {"__cudahost_integer", support, format_integer_class(), kHostInteger},
          {"__cudahost_int128", support, "using @ = __cudahost_integer<true>;", "using @ = __int128_t;"},
          {"__cudahost_uint128", support, "using @ = __cudahost_integer<false>;", "using @ = __uint128_t;"},
      });
  return definitions;
}

}  // namespace cudahost
