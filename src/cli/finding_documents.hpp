#pragma once

#include "base/json.hpp"
#include "diagnoses/finding.hpp"

namespace cudahost {

// An element of `findings` in any command's document.
void to_json(Json& to, const Finding& finding);

}  // namespace cudahost
