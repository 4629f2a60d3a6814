#include "base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace cudahost {

unsigned get_processor_count() { return std::max(1U, std::thread::hardware_concurrency()); }

void run_in_parallel(size_t count, unsigned worker_count, const std::function<void(size_t)>& job) {
  std::atomic<size_t> next_index = 0;
  const auto run_jobs = [&] {
    for (size_t index = next_index++; index < count; index = next_index++) job(index);
  };
  std::vector<std::future<void>> futures;
  while (futures.size() + 1 < std::min<size_t>(worker_count, count))
    futures.push_back(std::async(std::launch::async, run_jobs));
  run_jobs();
  for (std::future<void>& future : futures) future.get();
}

}  // namespace cudahost
