#include "verify/run/failure_cause.hpp"

#include <algorithm>
#include <array>

namespace cudahost {
namespace {

constexpr int kKilledStatus = 128 + 9;  // as by the kernel, when memory runs out

// In lower case, and with a space for each underscore.
constexpr auto kContentionPhrases = std::to_array<std::string_view>(
    {"out of memory", "outofmemory", "out of host memory", "out of resources", "not enough memory",
     "insufficient memory", "cudaerrormemoryallocation", "alloc failed", "allocation fail", "failed to allocate",
     "cannot allocate", "bad alloc", "status not initialized", "busy", "unavailable", "already in use", "timed out",
     "no space left"});
constexpr auto kFaultPhrases = std::to_array<std::string_view>(
    {"mismatch", "incorrect", "wrong result", "wrong answer", "wrong value", "assert", "illegal", "misaligned",
     "data race", "race condition", "result = fail", "test failed", "verification failed"});

bool is_crash_status(int status, bool windows) {
  // An access violation, an illegal instruction, a division by zero and a stack overflow.
  constexpr std::array kExceptionCodes{0xC0000005U, 0xC000001DU, 0xC0000094U, 0xC00000FDU};
  // SIGILL, SIGBUS, SIGFPE and SIGSEGV. SIGABRT also ends a program whose exception reports a resource that is in use.
  constexpr std::array kSignals{4, 7, 8, 11};
  return windows ? std::ranges::contains(kExceptionCodes, static_cast<unsigned>(status))
                 : std::ranges::contains(kSignals, status - 128);
}

}  // namespace

FailureCause classify_failure(const ProcessResult& process, bool windows) {
  const std::string output = replace_all(to_lower_ascii(process.output), "_", " ");
  const auto is_printed = [&](std::string_view phrase) { return output.contains(phrase); };
  const bool was_killed = process.timed_out || (!windows && process.status == kKilledStatus);
  if (was_killed || std::ranges::any_of(kContentionPhrases, is_printed)) return FailureCause::contention;
  const bool is_fault = is_crash_status(process.status, windows) || std::ranges::any_of(kFaultPhrases, is_printed);
  return is_fault ? FailureCause::program_fault : FailureCause::unknown;
}

}  // namespace cudahost
