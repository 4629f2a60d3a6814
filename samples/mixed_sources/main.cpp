// A .cu and a .cpp in one program must agree on the standard library's types, on exceptions and on macros.
// It is C++14, because `apply` builds it under the host's default standard.
#include <algorithm>

#include "../common/sample.h"
#include "boundary.h"

namespace in_cpp {

Words Split(const std::string& text, char separator) {
  Words words;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    if (end == start) throw BadInput("empty word", words.size());
    words.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return words;
}

std::string Describe(const WordCounts& counts) {
  std::string description;
  for (const auto& entry : counts) description += entry.first + '=' + std::to_string(entry.second) + ';';
  return description;
}

}  // namespace in_cpp

namespace {

// The long word does not fit inside a string object, so one file frees what the other allocated.
constexpr char kText[] = "warp,grid,warp,streaming_multiprocessor_count,warp";

void ExpectSameSizeAsHere(std::size_t size, const char* where) {
  if (size == sizeof(MacroDependent)) return;
  std::printf("check failed: MacroDependent has %zu bytes in the .cpp and %zu %s: they see different macros\n",
              sizeof(MacroDependent), size, where);
  std::exit(sample::kExitFailed);
}

void CheckExceptionFromCu() {
  bool caught = false;
  try {
    in_cu::Tally({"warp", "thread block"});
  } catch (const BadInput& error) {
    caught = true;
    EXPECT(error.position == 1 && std::string(error.what()) == "more than one word: thread block");
  }
  EXPECT(caught);
}

void HostHalf() {
  ExpectSameSizeAsHere(in_cu::SizeOfMacroDependent(), "in the .cu");
  const WordCounts counts = in_cu::Tally(in_cpp::Split(kText, ','));
  EXPECT(counts == WordCounts{{"grid", 1}, {"streaming_multiprocessor_count", 1}, {"warp", 3}});
  EXPECT(in_cu::Summarize(kText, ',') == "grid=1;streaming_multiprocessor_count=1;warp=3;");
  CheckExceptionFromCu();
  EXPECT(in_cu::FindEmptyWord("warp,grid,,block", ',') == 2);
  EXPECT(in_cu::GetMedianMilliseconds({9, 2, 4}) == 4000);
}

void DeviceHalf() {
  in_cu::ExitUnlessGpu();
  ExpectSameSizeAsHere(in_cu::SizeOfMacroDependentOnDevice(), "on the device");

  const WordCounts counts = in_cu::Tally(in_cpp::Split(kText, ','));
  std::vector<int> on_cpu;
  for (const auto& entry : counts) on_cpu.push_back(static_cast<int>(entry.first.size()) * entry.second);
  EXPECT(in_cu::CountLettersOnDevice(counts) == on_cpu);
}

}  // namespace

int main() { return sample::Run(HostHalf, DeviceHalf); }
