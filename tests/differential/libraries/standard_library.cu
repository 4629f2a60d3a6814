#include <algorithm>
#include <chrono>
#include <cstdio>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <unordered_set>
#include <variant>
#include <vector>
#if __has_include(<version>)
#include <version>
#endif
#ifdef __cpp_lib_ranges
#include <ranges>
#endif
#ifdef __cpp_lib_format
#include <format>
#endif

int main() {
  std::vector<int> values{5, 3, 9, 3, 7};
  std::sort(values.begin(), values.end());
  const std::unordered_set<int> distinct(values.begin(), values.end());
  std::map<std::string, std::variant<int, double>> table{{"sum", std::accumulate(values.begin(), values.end(), 0)}};
  const auto count = std::make_shared<std::optional<std::size_t>>(distinct.size());
  const auto duration = std::chrono::minutes(2) + std::chrono::milliseconds(1500);
  std::printf("%d %zu %d\n", std::get<int>(table.at("sum")), **count, values.begin() < values.end());
  std::printf("%lld\n", static_cast<long long>(std::chrono::duration_cast<std::chrono::seconds>(duration).count()));
#ifdef __cpp_lib_ranges
  for (int value : values | std::views::filter([](int item) { return item > 3; }) | std::views::reverse)
    std::printf("%d\n", value);
  std::printf("%d\n", *std::ranges::max_element(values));
#endif
#ifdef __cpp_lib_format
  std::puts(std::format("{:>6.2f}|{:#x}|{}", 2.5, values.back(), "text").c_str());
#endif
}
