// Runs one function on the host and in a kernel. Standard output does not depend on whether there is a GPU.
#pragma once

#include <cmath>
#include <cstdio>

#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__
#else
#define HOST_DEVICE
#endif

struct Results {
  static constexpr int kCount = 6;
  double values[kCount];
};

#ifdef __CUDACC__
template <class Function>
__global__ void run_kernel(Function function, Results* results) {
  *results = function();
}

template <class Function>
int compare_with_device(Function function, const Results& expected) {
  int device_count = 0;
  if (cudaGetDeviceCount(&device_count) != cudaSuccess || device_count == 0) {
    std::fputs("device: no GPU\n", stderr);
    return 0;
  }
  Results actual{};
  Results* buffer = nullptr;
  cudaError_t status = cudaMalloc(&buffer, sizeof actual);
  // All bits set is a NaN, so a kernel that writes nothing fails the comparison.
  if (status == cudaSuccess) status = cudaMemset(buffer, 0xff, sizeof actual);
  if (status == cudaSuccess) {
    run_kernel<<<1, 1>>>(function, buffer);
    status = cudaGetLastError();
  }
  if (status == cudaSuccess) status = cudaMemcpy(&actual, buffer, sizeof actual, cudaMemcpyDeviceToHost);
  cudaFree(buffer);
  if (status != cudaSuccess) {
    std::fprintf(stderr, "device: CUDA error %d\n", static_cast<int>(status));
    return 1;
  }
  for (int index = 0; index < Results::kCount; ++index) {
    // The device fuses multiplications and additions, so the last bits may differ.
    const double tolerance = 1e-5 * (1 + std::fabs(expected.values[index]));
    if (std::fabs(actual.values[index] - expected.values[index]) <= tolerance) continue;
    std::fprintf(stderr, "device: value %d is %g, expected %g\n", index, actual.values[index], expected.values[index]);
    return 1;
  }
  std::fputs("device: passed\n", stderr);
  return 0;
}
#endif

// Prints the host's results, and returns the program's exit status.
template <class Function>
int check_function(Function function) {
  const Results expected = function();
  for (double value : expected.values) std::printf("%.4f\n", value);
#ifdef __CUDACC__
  return compare_with_device(function, expected);
#else
  return 0;
#endif
}
