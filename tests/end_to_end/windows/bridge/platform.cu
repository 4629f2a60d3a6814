// <windows.h>, intrinsics and OpenMP. Needs /arch:AVX2 and /openmp.
#include <DirectXMath.h>
#include <immintrin.h>
#include <intrin.h>
#include <omp.h>
#include <windows.h>

#include "check.h"

struct Lanes {
  char tag;
  __m128 values;
};
static_assert(sizeof(Lanes) == 32);

int main(int count, char**) {
  CHECK(GetCurrentProcessId() != 0);
  volatile LONG counter = count;
  CHECK(InterlockedIncrement(&counter) == 2);
  unsigned long index = 0;
  CHECK(_BitScanForward(&index, 8) && index == 3);
  int registers[4]{};
  // DirectXMath includes <cpuid.h>, which has a macro of this name.
  (__cpuid)(registers, 0);
  CHECK(registers[0] > 0);

  const __m128 listed = {1, 2, 3, 4};
  Lanes lanes{'a', _mm_add_ps(listed, _mm_set1_ps(static_cast<float>(count)))};
  const Lanes zero{};
  CHECK(_mm_cvtss_f32(_mm_shuffle_ps(lanes.values, zero.values, _MM_SHUFFLE(0, 0, 0, 2))) == 4);
  CHECK(_mm_cvtss_f32(_mm_floor_ps(_mm_set1_ps(2.5F))) == 2);
  CHECK(_mm256_extract_epi32(_mm256_mullo_epi32(_mm256_set1_epi32(count + 2), _mm256_set1_epi32(7)), 5) == 21);

  CHECK((listed + listed * 2)[1] == 6);
  CHECK(DirectX::XMVectorGetX(DirectX::XMVectorReplicate(2) + DirectX::XMVectorSplatOne()) == 3);
  unsigned long long remainder = 0;
  CHECK(_udiv128(1, 1, 1ULL << 63, &remainder) == 2 && remainder == 1);

  int threads = 0;
#pragma omp parallel num_threads(3) reduction(+ : threads)
  threads += 1 << omp_get_thread_num();
  CHECK(threads == 7);
  return failures;
}
