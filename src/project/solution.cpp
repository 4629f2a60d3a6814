#include "project/solution.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "platform/code_page.hpp"
#include "platform/files.hpp"

namespace cudahost {

// Both formats put a project's path between double quotes.
Paths read_solution_projects(const fs::path& solution) {
  constexpr size_t kMaxSolutionBytes = size_t{16} << 20U;
  const std::string bytes = read_file(solution, kMaxSolutionBytes + 1);
  if (bytes.size() > kMaxSolutionBytes)
    throw_input_error("{} is over 16 MiB: check that it is the right file", solution);
  const bool is_xml = equals_ignoring_case(solution.extension().string(), ".slnx");
  const std::string text = decode_text_file(bytes, is_xml ? TextEncoding::utf8 : TextEncoding::system_code_page);
  Paths projects;
  for (const std::string_view line : split_lines(text)) {
    if (!line.contains(is_xml ? "Path" : "Project(")) continue;
    for (const std::string_view piece : split(line, "\"")) {
      if (!to_lower_ascii(piece).ends_with(".vcxproj")) continue;
      const std::string relative = replace_all(is_xml ? replace_all(piece, "&amp;", "&") : piece, "\\", "/");
      projects.push_back(normalize_path(solution.parent_path() / relative));
      if (!is_file(projects.back()))
        throw_input_error("{} names {}, which is missing: restore it", solution, projects.back());
    }
  }
  if (projects.empty())
    throw_input_error("{} names no .vcxproj: check that it is a solution of C++ projects", solution);
  return projects;
}

}  // namespace cudahost
