#pragma once

#include "verify/verify.hpp"

namespace cudahost {

// Runs a copy of each program, so the bundle is not modified. The options that concern building are ignored.
Report run_bundle(Inventory& inventory, const fs::path& directory, const VerifyOptions& options);

}  // namespace cudahost
