// No views: nvcc rejects them with its supported hosts too.
// It also misprints a using-declaration in semiregular_box.hpp, which only views need, so its include guard is preset.
#define RANGES_V3_UTILITY_SEMIREGULAR_BOX_HPP
#include <range/v3/functional/reference_wrapper.hpp>

#include <cstdio>
#include <range/v3/algorithm/count_if.hpp>
#include <range/v3/algorithm/sort.hpp>
#include <range/v3/numeric/accumulate.hpp>
#include <vector>

int main() {
  std::vector<int> values{5, 12, 9, 3, 7};
  ranges::sort(values, ranges::greater{}, [](int value) { return value * value % 17; });
  const auto odd_count = static_cast<int>(ranges::count_if(values, [](int value) { return value % 2 == 1; }));
  std::printf("%d %d %d\n", values.front(), odd_count, ranges::accumulate(values, 0));
}
