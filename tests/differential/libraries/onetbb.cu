#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/concurrent_vector.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_reduce.h>

#include <cstdio>
#include <functional>

int main() {
  tbb::concurrent_vector<long long> squares;
  tbb::parallel_for(0, 1000, [&](int index) { squares.push_back(index * index); });
  const auto add_range = [&](const tbb::blocked_range<std::size_t>& range, long long sum) {
    for (std::size_t index = range.begin(); index != range.end(); ++index) sum += squares[index];
    return sum;
  };
  const tbb::blocked_range<std::size_t> indices(0, squares.size());
  std::printf("%zu %lld\n", squares.size(), tbb::parallel_reduce(indices, 0LL, add_range, std::plus<>()));
}
