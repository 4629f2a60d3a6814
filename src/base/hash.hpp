#pragma once

#include <string>
#include <string_view>

namespace cudahost {

// XXH3's 128 bits as 32 hexadecimal digits. Journals store it, so it never changes.
std::string hash_bytes(std::string_view bytes);

}  // namespace cudahost
