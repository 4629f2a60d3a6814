#include "platform/locations.hpp"

#include "base/error.hpp"
#include "platform/registry.hpp"

namespace cudahost {

fs::path get_user_home(const Environment& environment) {
  if (const fs::path explicit_home = environment.get("CUDAHOST_HOME"); !explicit_home.empty())
    return normalize_path(explicit_home);
  if (const fs::path data = environment.get(kOnWindows ? "LOCALAPPDATA" : "XDG_DATA_HOME"); data.is_absolute()) {
    return normalize_path(data / "cudahost");
  }
  if (const fs::path home = environment.get("HOME"); home.is_absolute()) {
    return normalize_path(home / ".local/share/cudahost");
  }
  throw_input_error("this account has no home directory: set CUDAHOST_HOME to a directory that it can write");
}

fs::path get_machine_home() {
  if (!kOnWindows) return "/var/lib/cudahost";
  // Not ProgramData: any user may create a directory there before an administrator does.
  return fs::path(read_registry(R"(Microsoft\Windows\CurrentVersion)")["ProgramFilesDir"]) / "cudahost";
}

}  // namespace cudahost
