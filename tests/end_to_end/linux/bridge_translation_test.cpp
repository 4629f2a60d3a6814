#include "support/end_to_end.hpp"

namespace cudahost::tests {
namespace {

class SlowLinuxTranslation : public LinuxLabTest {
 protected:
  ProcessResult run_in_toolchain(const std::string& toolkit, const std::string& host, const std::string& script) {
    return run_cudahost(
        {"exec", "--cuda", find_test_toolkit(toolkit), "--host", find_test_compiler(host), "--", "sh", "-c", script});
  }
};

TEST_F(SlowLinuxTranslation, GivesHostCodeTheHostsIntrinsicsBuiltinsAndTraits) {
  scratch_.write("case.cu", R"(#include <x86intrin.h>
__attribute__((target("avx2"))) int multiply(int n) {
  return _mm256_extract_epi32(_mm256_mullo_epi32(_mm256_set1_epi32(n), _mm256_set1_epi32(7)), 5);
}
int main(int count, char**) {
  unsigned long long carry = 0;
  __type_pack_element<1, char, int> lane = _mm_cvtsi128_si32(_mm_shuffle_epi32(_mm_set_epi32(4, 3, 2, count), 2));
  _mm_prefetch((const char*)&carry, _MM_HINT_T0);
  return lane + int(__builtin_addcll(~0ULL, count, 0, &carry) + 10 * carry);
}
)");
  for (const char* host : {"gcc-16", "clang-23"}) {
    EXPECT_THAT(run_in_toolchain("cuda-12.4", host, "nvcc -cudart static -Werror all-warnings case.cu && ./a.out"),
                ExitsWithCode(13))
        << host;
  }
}

TEST_F(SlowLinuxTranslation, KeepsAKernelThatCallsABuiltinWhichNvccWouldDrop) {
  scratch_.write(
      "case.cu",
      R"(__host__ __device__ unsigned swap(unsigned n) { return __builtin_bswap32(n) + __builtin_clzl(n) + __builtin_popcountl(n); }
__global__ void store(unsigned* p) { p[0] = swap(p[1]); }
)");
  EXPECT_THAT(run_in_toolchain("cuda-12.4", "gcc-14", "nvcc -ptx case.cu && cat case.ptx"),
              ExitsWithSuccess("st.global"));
  EXPECT_THAT(run_in_toolchain("cuda-12.4", "g++-12", "nvcc -ptx case.cu && cat case.ptx"),
              ::testing::AllOf(ExitsWithSuccess(".entry"), Not(ExitsWithSuccess("st.global"))));
}

TEST_F(SlowLinuxTranslation, StopsAtAParameterAndAVariableThatTheDeviceLaysOutDifferently) {
  scratch_.write("case.cu", R"(enum Color { red };
struct Pixel { Color color; };
__device__ Pixel background;
__managed__ Pixel shared;
__global__ void paint(Pixel, char) {}
)");
  EXPECT_THAT(run_in_toolchain("cuda-12.4", "gcc-14", "nvcc -c case.cu"), ExitsWithSuccess());
  const ProcessResult stopped = run_in_toolchain("cuda-12.4", "gcc-14", "nvcc -c case.cu -Xcompiler -fshort-enums");
  EXPECT_NE(stopped.status, 0);
  for (const char* part : {"parameter 1 of the kernel paint: on the device its size is 4",
                           "parameter 2 of the kernel paint: on the device its offset is 4",
                           "the variable ::background", "the variable ::shared"}) {
    EXPECT_THAT(stopped.errors, HasSubstr(part));
  }
}

// Only the last line may fail: the host and both of nvcc's passes evaluate each assertion, and Wire is a parameter.
TEST_F(SlowLinuxTranslation, GivesTheFrontEndClangsTraitsAndLayoutsOrStops) {
  scratch_.write("case.cu", R"(struct Assigned { Assigned& operator=(const Assigned&); };
struct Pinned { Pinned(const Pinned&) = delete; };
static_assert(__is_trivially_relocatable(const Assigned[2]) && !__is_trivially_relocatable(Pinned));
#pragma pack(push, 2)
struct Wire { char tag; alignas(16) int value; char end; alignas(double) char bytes[3]; };
#pragma pack(pop)
__global__ void read(char, Wire wire) { int& value = wire.value; ++value; }
template <class T> struct Tuple {
  Tuple& operator=(const Tuple&) = delete;
  template <class U> Tuple& operator=(Tuple<U>&&) requires (sizeof(U) == 1) && true { return *this; }
};
template <class T> struct Holder { Tuple<T> member; };
static_assert(!__is_assignable(Holder<int>&, Holder<int>) && __is_assignable(Holder<char>&, Holder<char>));
struct [[clang::trivial_abi]] Handle { Handle(Handle&&); ~Handle(); };
bool is_relocatable = __is_trivially_relocatable(Handle);
)");
  EXPECT_THAT(run_in_toolchain("cuda-12.4", "clang-23", "nvcc -std=c++20 -c case.cu"),
              ::testing::AllOf(ExitsWithCode(1, "disagree on __is_trivially_relocatable"), ExitsWithCode(1, "<Handle>"),
                               ExitsWithCode(1, "1 error generated")));
}

TEST_F(SlowLinuxTranslation, FailsWhenTheFrontEndIsOutOfReach) {
  scratch_.write("case.cu", "int zeros = __builtin_clz(1);\n");
  EXPECT_THAT(run_in_toolchain("cuda-12.4", "gcc-14", R"(PATH=/nowhere "$CUDAHOSTCXX" -E -x c++ -D__CUDACC__ case.cu)"),
              ExitsWithCode(1, "cudafe++, is not on PATH"));
}

}  // namespace
}  // namespace cudahost::tests
