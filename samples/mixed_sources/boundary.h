// What passes between a file that nvcc compiles and one that the host compiler compiles by itself.
#pragma once

#include <cstddef>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

// Each macro adds its own power of two, so the difference between two sizes names the macros in dispute.
struct MacroDependent {
  char always;
#ifdef __clang__
  char with_clang[2];
#endif
#ifdef __INTEL_LLVM_COMPILER
  char with_intel[4];
#endif
#ifdef __AVX2__
  char with_avx2[8];
#endif
};

class BadInput : public std::runtime_error {
 public:
  BadInput(const std::string& message, std::size_t at) : std::runtime_error(message), position(at) {}

  std::size_t position;
};

using Words = std::vector<std::string>;
using WordCounts = std::map<std::string, int>;

namespace in_cpp {

// Throws BadInput at the first empty word.
Words Split(const std::string& text, char separator);

std::string Describe(const WordCounts& counts);

}  // namespace in_cpp

namespace in_cu {

void ExitUnlessGpu();
std::size_t SizeOfMacroDependent();
std::size_t SizeOfMacroDependentOnDevice();

// Throws BadInput at the first word that holds a space.
WordCounts Tally(Words words);

// Splits, tallies and describes, so that each type crosses in the other direction too.
std::string Summarize(const std::string& text, char separator);

// Catches what Split throws. Returns the position of the empty word, or the number of words if there is none.
std::size_t FindEmptyWord(const std::string& text, char separator);

// Instantiates iterator comparisons, an algorithm and <chrono>, whose code differs with the language standard.
long long GetMedianMilliseconds(const std::vector<int>& seconds);

// Returns the number of letters that each word accounts for, in the order of the map.
std::vector<int> CountLettersOnDevice(const WordCounts& counts);

}  // namespace in_cu
