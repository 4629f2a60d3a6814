#pragma once

#include "base/path.hpp"
#include "platform/environment.hpp"

namespace cudahost {

// The directory for one user's journal, backups, shims and cache.
fs::path get_user_home(const Environment& environment);

// The same for the machine. No environment variable overrides it, since any user can set one.
fs::path get_machine_home();

}  // namespace cudahost
