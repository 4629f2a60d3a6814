// clang's extensions. The host and the device pass both evaluate each static_assert, the first with its own builtins
// and the second with their replacements.
#include <cpuid.h>
#include <xmmintrin.h>

#include <cstdarg>
#include <cstring>

#include "check.h"

static_assert(-3000000000 < 0 && "\e"[0] == 27 && sizeof "\u00e9" == 3 && 16777217.F == 16777216.F);
static_assert(_MM_HINT_T0 == 3, "MSVC's header has 1");
static const char* const kLines = R"(one
two)";
static_assert(__builtin_LINE() == __LINE__);

static_assert(__builtin_clz(1) == 31 && __builtin_ctzll(1ULL << 40) == 40 && __builtin_popcount(~0U) == 32);
static_assert(__builtin_ffs(8) == 4 && __builtin_clrsb(-1) == 31 && __builtin_parity(7) == 1);
static_assert(__builtin_bswap16(0x102) == 0x201 && __builtin_bitreverse8(1) == 128);
static_assert(__builtin_rotateleft32(0x80000001, 33) == 3 && __builtin_rotateright8(1, 1) == 128);

template <class Result, class Left, class Right>
constexpr bool overflows_product(Left left, Right right) {
  Result result{};
  return __builtin_mul_overflow(left, right, &result);
}
static_assert(overflows_product<int>(65536, 32768) && !overflows_product<int>(-65536, 32768));
static_assert(overflows_product<unsigned>(-1, 1) && overflows_product<unsigned long long>(1ULL << 32, 1ULL << 32));

static_assert(__is_same(__remove_cvref(const int&), __type_pack_element<1, char, int>));
static_assert(__is_pointer(int* const) && !__is_array(int*) && __is_unsigned(bool) && __is_trivially_relocatable(int));

constexpr unsigned __int128 kProduct = static_cast<unsigned __int128>(~0ULL) * ~0ULL;
static_assert(sizeof kProduct == 16 && alignof(__int128) == 16);
static_assert(static_cast<unsigned long long>(kProduct >> 64) == ~1ULL && kProduct / ~0ULL == ~0ULL &&
              kProduct % 7 == 1);
static_assert((__int128{-7} >> 1) == -4 && __int128{-7} / 2 == -3 && (__int128{1} << 100) > ~0ULL);

struct Packed {
  char tag;
  int value;
} __attribute__((packed));
static_assert(sizeof(Packed) == 5);
void do_not_throw() __attribute__((nothrow));
static_assert(noexcept(do_not_throw()));

__attribute__((noreturn)) static void stop() { throw 1; }
static int require_positive(int value) {
  __attribute__((unused)) int spare = 1;
  if (value > 0) return value;
  stop();
}

static int constructor_call_count = 0;
__attribute__((constructor)) static void count_call() { ++constructor_call_count; }

__host__ __device__ int get_second(int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  const int second = va_arg(arguments, int);
  va_end(arguments);
  return second;
}

__global__ void pass(Packed packed, __int128 wide, int* result) {
  *result = get_second(1, packed.value + int(wide >> 64));
}

using Size = decltype(sizeof 0);
namespace names {
template <class T>
Size compare_signature() {
  return std::strcmp(__PRETTY_FUNCTION__, "Size names::compare_signature() [T = char]");
}
}  // namespace names

int main(int count, char**) {
  CHECK(require_positive(count) == 1 && constructor_call_count == 1 && get_second(1, 7) == 7 && kLines[3] == '\n');
  CHECK(names::compare_signature<char>() == 0);
  unsigned registers[4]{};
  __cpuid(0, registers[0], registers[1], registers[2], registers[3]);
  CHECK(registers[0] > 0);
  unsigned long long carry = 0;
  CHECK(__builtin_addcll(~0ULL, count, 0, &carry) == 0 && carry == 1);
  CHECK(__atomic_add_fetch(&count, 2, __ATOMIC_RELAXED) == 3 && __builtin_powi(2, count) == 8);
  return failures;
}
