#pragma once

#include <string>
#include <string_view>

namespace cudahost {

// Follows each of clang's errors that an extension of MSVC's explains with a note at the same file and line.
std::string add_extension_notes(std::string_view diagnostics);

}  // namespace cudahost
