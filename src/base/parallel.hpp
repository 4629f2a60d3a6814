#pragma once

#include <cstddef>
#include <functional>

namespace cudahost {

unsigned get_processor_count();

// Calls `job` with 0 to count - 1, in that order, on up to `worker_count` threads. Rethrows a job's exception.
void run_in_parallel(size_t count, unsigned worker_count, const std::function<void(size_t)>& job);

}  // namespace cudahost
