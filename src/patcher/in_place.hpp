#pragma once

#include <string_view>

#include "base/text.hpp"
#include "transaction/change_set.hpp"

namespace cudahost {

// Edits one of NVIDIA's props files as patches/cuda-props.xml specifies, and appends `overlay`.
// Returns a note for each earlier manual edit that it recognized and corrected.
Strings patch_in_place(ChangeSet& change_set, const fs::path& props, std::string_view overlay);

}  // namespace cudahost
