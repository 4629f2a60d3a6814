#pragma once

#include <cstdint>

#include "platform/process.hpp"

namespace cudahost {

// What a failed run shows of its cause.
enum class FailureCause : std::uint8_t {
  unknown,
  contention,     // it lacked memory, a device or time, which other work may have taken
  program_fault,  // it crashed, or reported a wrong result
};

FailureCause classify_failure(const ProcessResult& process, bool windows);

}  // namespace cudahost
