#include "project/ninja_log.hpp"

#include "base/text.hpp"
#include "base/version.hpp"
#include "platform/files.hpp"

namespace cudahost {

std::map<std::string, double> read_ninja_compile_seconds(const fs::path& build_directory) {
  const std::string log = read_file_if_present(build_directory / ".ninja_log").value_or("");
  std::map<std::string, double> seconds;
  for (const std::string_view line : split_lines(log)) {
    // The fields are the start and the end in milliseconds, a modification time, the output and a hash.
    const auto fields = split(line, "\t");
    if (fields.size() < 4) continue;
    const int milliseconds = Version::find_in(fields[1])[0] - Version::find_in(fields[0])[0];
    seconds[std::string(extract_between(fields[3], "CMakeFiles/", ".dir/"))] += milliseconds / 1000.0;
  }
  return seconds;
}

}  // namespace cudahost
