#include "patcher/projects.hpp"

#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "patcher/splice.hpp"
#include "platform/files.hpp"

namespace cudahost {

std::vector<CudaImport> find_cuda_imports(const XmlFile& project) {
  std::vector<CudaImport> imports;
  for (const pugi::xpath_node& match : project.root().select_nodes(".//Import/@Project")) {
    const std::string_view path = trim_whitespace(match.attribute().value());
    const std::string_view name = path.substr(path.find_last_of("\\/)") + 1);
    const Version version = Version::find_in(name);
    const std::string lower_name = to_lower_ascii(name);
    if (lower_name == fmt::format("cuda {}.props", version.text()) ||
        lower_name == fmt::format("cuda {}.targets", version.text())) {
      imports.push_back({version, project.get_offset(name.data()), std::string(name)});
    }
  }
  return imports;
}

bool mentions_cuda(const fs::path& project) {
  return to_lower_ascii(TextFile(read_file(project)).text()).contains("cuda");
}

Paths retarget_projects(ChangeSet& change_set, const Paths& projects, const std::vector<Version>& installed,
                        const Version& requested) {
  Paths changed_projects;
  for (const fs::path& path : projects) {
    if (!mentions_cuda(path)) continue;
    const std::vector<CudaImport> imports = find_cuda_imports(XmlFile(path, change_set.read(path).value_or("")));
    for (const CudaImport& import : std::views::reverse(imports)) {
      if (std::ranges::contains(installed, import.version)) continue;
      splice_file(change_set, path, import.offset, import.name.size(),
                  replace_all(import.name, import.version.text(), requested.text()));
      if (changed_projects.empty() || changed_projects.back() != path) changed_projects.push_back(path);
    }
  }
  return changed_projects;
}

}  // namespace cudahost
