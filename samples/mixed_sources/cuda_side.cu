#include <algorithm>
#include <chrono>
#include <utility>

#include "../common/device.h"
#include "boundary.h"

__global__ void MeasureMacroDependent(std::size_t* size) { *size = sizeof(MacroDependent); }

__global__ void Multiply(const int2* pairs, int* products, int count) {
  const int i = sample::GlobalThreadIndex();
  if (i < count) products[i] = pairs[i].x * pairs[i].y;
}

namespace in_cu {

void ExitUnlessGpu() { sample::ExitUnlessGpu(); }

std::size_t SizeOfMacroDependent() { return sizeof(MacroDependent); }

std::size_t SizeOfMacroDependentOnDevice() {
  const sample::DeviceArray<std::size_t> size(1);
  MeasureMacroDependent<<<1, 1>>>(size.data());
  EXPECT_KERNEL_RAN();
  std::size_t on_gpu = 0;
  size.CopyTo(&on_gpu);
  return on_gpu;
}

WordCounts Tally(Words words) {
  WordCounts counts;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i].find(' ') != std::string::npos) throw BadInput("more than one word: " + words[i], i);
    ++counts[std::move(words[i])];
  }
  return counts;
}

std::string Summarize(const std::string& text, char separator) {
  return in_cpp::Describe(Tally(in_cpp::Split(text, separator)));
}

std::size_t FindEmptyWord(const std::string& text, char separator) {
  try {
    return in_cpp::Split(text, separator).size();
  } catch (const BadInput& error) {
    return error.position;
  }
}

long long GetMedianMilliseconds(const std::vector<int>& seconds) {
  std::vector<std::chrono::milliseconds> durations;
  for (auto next = seconds.begin(); next < seconds.end(); ++next) durations.emplace_back(std::chrono::seconds(*next));
  std::sort(durations.begin(), durations.end());
  return durations.at(durations.size() / 2).count();
}

std::vector<int> CountLettersOnDevice(const WordCounts& counts) {
  std::vector<int2> lengths_and_counts;
  for (const auto& entry : counts) lengths_and_counts.push_back({static_cast<int>(entry.first.size()), entry.second});

  const int word_count = static_cast<int>(counts.size());
  const sample::DeviceArray<int2> pairs(lengths_and_counts.data(), counts.size());
  const sample::DeviceArray<int> products(counts.size());
  Multiply<<<sample::BlocksFor(word_count), sample::kBlockSize>>>(pairs.data(), products.data(), word_count);
  EXPECT_KERNEL_RAN();
  std::vector<int> letters(counts.size());
  products.CopyTo(letters.data());
  return letters;
}

}  // namespace in_cu
