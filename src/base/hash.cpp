#include "base/hash.hpp"

#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace cudahost {

std::string hash_bytes(std::string_view bytes) {
  const XXH128_hash_t value = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", value.high64, value.low64);
}

}  // namespace cudahost
