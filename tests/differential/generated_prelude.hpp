// What every generated program may use. It includes few headers, so that a batch compiles quickly.
#pragma once

#include <stddef.h>
#include <stdio.h>
#include <string.h>

#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__
#else
#define HOST_DEVICE
#endif

using Value = unsigned long long;

// The value of an expression whose feature test is false.
constexpr Value kUnavailable = 0xdeadbeefdeadbeefULL;

template <class Left, class Right>
constexpr bool kIsSame = false;
template <class Type>
constexpr bool kIsSame<Type, Type> = true;

#define DEFINE_TYPE_INDEX(Type, index) \
  HOST_DEVICE constexpr int get_type_index(const Type*) { return index; }
DEFINE_TYPE_INDEX(void, 0)
DEFINE_TYPE_INDEX(bool, 1)
DEFINE_TYPE_INDEX(char, 2)
DEFINE_TYPE_INDEX(signed char, 3)
DEFINE_TYPE_INDEX(unsigned char, 4)
DEFINE_TYPE_INDEX(short, 5)
DEFINE_TYPE_INDEX(unsigned short, 6)
DEFINE_TYPE_INDEX(int, 7)
DEFINE_TYPE_INDEX(unsigned, 8)
DEFINE_TYPE_INDEX(long, 9)
DEFINE_TYPE_INDEX(unsigned long, 10)
DEFINE_TYPE_INDEX(long long, 11)
DEFINE_TYPE_INDEX(unsigned long long, 12)
DEFINE_TYPE_INDEX(float, 13)
DEFINE_TYPE_INDEX(double, 14)
DEFINE_TYPE_INDEX(long double, 15)
DEFINE_TYPE_INDEX(wchar_t, 16)
DEFINE_TYPE_INDEX(char16_t, 17)
DEFINE_TYPE_INDEX(char32_t, 18)

template <class Type>
Type* get_pointer(const Type&);
#define TYPE_INDEX(...) get_type_index(static_cast<decltype(get_pointer(__VA_ARGS__))>(nullptr))

template <class Character, size_t kSize>
HOST_DEVICE constexpr Value hash_text(const Character (&text)[kSize]) {
  Value hash = kSize;
  for (size_t index = 0; index < kSize; ++index) hash = hash * 1000003 + static_cast<Value>(text[index]);
  return hash;
}

HOST_DEVICE constexpr Value hash_string(const char* text) {
  Value hash = 0;
  for (; *text != 0; ++text) hash = hash * 1000003 + static_cast<Value>(*text);
  return hash;
}

// The exponent and mantissa of a finite, non-negative number. C++17 has no constexpr bit cast.
HOST_DEVICE constexpr Value encode_number(double number) {
  if (number == 0) return 0;
  Value exponent = 1100;
  for (; number >= 4294967296.0; number /= 4294967296.0) exponent += 32;
  for (; number < 1; number *= 4294967296.0) exponent -= 32;
  for (; number >= 2; number /= 2) ++exponent;
  return exponent << 52 | static_cast<Value>((number - 1) * 4503599627370496.0);
}

template <class Number>
HOST_DEVICE Value get_bits(Number number) {
  Value bits = 0;
  memcpy(&bits, &number, sizeof number < sizeof bits ? sizeof number : sizeof bits);
  return bits;
}

// Prevents constant folding.
template <class Type>
HOST_DEVICE Type load_volatile(Type value) {
  volatile Type copy = value;
  return copy;
}

inline void print_value(unsigned seed, const char* kind, int index, Value value) {
  printf("%u %s value_%d 0x%llx\n", seed, kind, index, value);
  fflush(stdout);
}

static int device_failure_count = 0;

#ifdef __CUDACC__
inline bool has_gpu() {
  static int device_count = 0;
  static const bool found = cudaGetDeviceCount(&device_count) == cudaSuccess && device_count > 0;
  return found;
}

// The kernel's value number `index` goes to results[index].
inline void check_kernel(unsigned seed, void (*kernel)(Value*), int index, Value expected) {
  if (!has_gpu()) return;
  constexpr size_t kBufferSize = 256 * sizeof(Value);
  static Value* results = nullptr;
  Value actual = 0;
  cudaError_t status = results != nullptr ? cudaSuccess : cudaMalloc(&results, kBufferSize);
  if (status == cudaSuccess) status = cudaMemset(results, 0xa5, kBufferSize);
  if (status == cudaSuccess) {
    kernel<<<1, 1>>>(results);
    status = cudaGetLastError();
  }
  if (status == cudaSuccess) status = cudaMemcpy(&actual, results + index, sizeof actual, cudaMemcpyDeviceToHost);
  if (status == cudaSuccess && actual == expected) return;
  ++device_failure_count;
  fprintf(stderr, "device differs %u value_%d is 0x%llx in the kernel and 0x%llx on the host, CUDA status %d\n", seed,
          index, actual, expected, static_cast<int>(status));
}
#endif

// Returns the program's exit status.
inline int report_device_status() {
#ifdef __CUDACC__
  fprintf(stderr, "device: %s\n", !has_gpu() ? "no GPU" : device_failure_count == 0 ? "passed" : "failed");
#endif
  return device_failure_count == 0 ? 0 : 1;
}
