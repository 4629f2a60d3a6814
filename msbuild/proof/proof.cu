// C++03, because the oldest toolkits build it too.
#include <map>
#include <string>
#include <vector>

// After the standard headers, where a dependency scan that fails on those would miss it.
#include "proof.h"

__global__ void fill_values(float* values, float value) { values[threadIdx.x] = value; }

int main(int argument_count, char** arguments) {
  const std::vector<std::string> names(arguments, arguments + argument_count);
  std::map<std::string, float> indices;
  for (size_t index = 0; index < names.size(); ++index) indices[names[index]] = static_cast<float>(index);
  float* values = NULL;
  if (cudaMalloc(&values, kThreadCount * sizeof(float)) != cudaSuccess) return 1;
  fill_values<<<1, kThreadCount>>>(values, indices["first"]);
  return 0;
}
