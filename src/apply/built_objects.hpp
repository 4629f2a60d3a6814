#pragma once

#include <vector>

#include "transaction/change_set.hpp"

namespace cudahost {

// Deletes the objects that this user built through an overlay among `changes`, with their stamps. Only the overlays of
// releases up to 0.7.0 need this, and write the index in `user_home`; later ones use msbuild/cleanup.targets.
// An object that another build has replaced stays. Returns the number of objects deleted.
size_t delete_built_objects(const fs::path& user_home, const std::vector<Edit>& changes);

}  // namespace cudahost
