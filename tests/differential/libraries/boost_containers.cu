#include <boost/container/small_vector.hpp>
#include <boost/dynamic_bitset.hpp>
#include <boost/optional.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/variant2/variant.hpp>
#include <cstdio>

int main() {
  const boost::container::small_vector<int, 2> keys{3, 1, 4, 1, 5};
  boost::unordered_flat_map<int, int> counts;
  boost::dynamic_bitset<> bits(70);
  for (int key : keys) {
    ++counts[key];
    bits.set(key * 13);
  }
  const boost::optional<int> count = counts.at(1);
  const boost::variant2::variant<int, double> number = 2.5;
  std::printf("%zu %d %zu %zu\n", counts.size(), *count, bits.count(), bits.find_next(13));
  std::printf("%g %zu\n", boost::variant2::visit([](auto value) { return value * 2.0; }, number), sizeof(keys));
}
