#include "verify/find/unbuilt_sources.hpp"

#include <algorithm>

#include "platform/files.hpp"
#include "platform/process.hpp"
#include "verify/find/discovery.hpp"
#include "verify/find/source_file.hpp"

namespace cudahost {
namespace {

// Follows no link to a directory.
void collect_files(const fs::path& directory, const Paths& output_directories, bool (*is_selected)(const fs::path&),
                   Paths& files) {
  InterruptGuard::throw_if_interrupted();
  for (fs::path& entry : list_directory(directory)) {
    if (!directory_exists(entry)) {
      if (is_selected(entry)) files.push_back(std::move(entry));
      continue;
    }
    const auto is_entry = [&](const fs::path& output) { return is_same_path(entry, output); };
    if (entry.filename() == ".git" || entry.filename() == "CMakeFiles" || is_link(entry)) continue;
    if (std::ranges::none_of(output_directories, is_entry))
      collect_files(entry, output_directories, is_selected, files);
  }
}

SourceReferences find_source_references(const fs::path& directory, const Paths& output_directories) {
  Paths files;
  collect_files(
      directory, output_directories, [](const fs::path& file) { return is_source(file) || is_header(file); }, files);
  SourceReferences references;
  for (const fs::path& file : files) {
    if (!is_file(file)) continue;
    const std::string text = read_source_text(file);
    if (!text.contains(".cu\"") && !text.contains(".cu>")) continue;
    const SourceTraits traits = scan_source_text(text);
    references.add(file, traits.included_sources);
    references.add(file, traits.named_sources);
  }
  return references;
}

// The outermost directory between `root` and `file` that discovery does not search; empty if there is none.
fs::path find_excluded_ancestor(const fs::path& file, fs::path root) {
  for (const fs::path& part : file.parent_path().lexically_relative(root)) {
    root /= part;
    if (part != "." && !explain_excluded_directory(root).empty()) return root;
  }
  return {};
}

}  // namespace

std::string explain_excluded_directory(const fs::path& directory) {
  if (directory.filename().string().starts_with('.')) return "is hidden";
  return is_generated_directory(directory, {}) ? "is a build directory or a bundle" : "";
}

Paths list_cuda_sources(const fs::path& directory, const Paths& output_directories) {
  Paths sources;
  collect_files(directory, output_directories, is_cuda_source, sources);
  return sources;
}

Project make_placeholder(const fs::path& path, std::string name, std::string reason) {
  return {.path = path,
          .name = std::move(name),
          .directory = path.parent_path(),
          .skip_reason = std::move(reason),
          .is_placeholder = true};
}

Project make_directory_placeholder(const fs::path& directory, const Paths& sources, std::string_view cause) {
  return make_placeholder(directory, directory.filename().string(),
                          fmt::format("the directory {}, so it was not searched for samples; it has {}", cause,
                                      format_source_list(sources, directory)));
}

std::string format_source_list(const Paths& sources, const fs::path& directory) {
  constexpr size_t kMaxNameCount = 8;
  Strings names;
  for (size_t index = 0; index < std::min(sources.size(), kMaxNameCount); ++index) {
    names.push_back(sources[index].lexically_relative(directory).generic_string());
  }
  const std::string list = join_strings(names, ", ");
  return sources.size() > names.size() ? fmt::format("{} and {} more", list, sources.size() - names.size()) : list;
}

Projects list_unbuilt_sources(const Project& project, const Paths& sources, const std::string& reason,
                              const Paths& output_directories) {
  if (sources.empty() || project.is_in_nvidia_samples) return {};
  const SourceReferences references = find_source_references(project.directory, output_directories);
  Projects placeholders;
  std::map<fs::path, Paths> sources_by_excluded_directory;
  for (const fs::path& source : sources) {
    // A program that another file names, or includes under some #if, is still a sample that was not built.
    const bool is_part_of_another_source =
        references.contains(source) && !(is_file(source) && scan_source_text(read_source_text(source)).defines_main);
    if (is_part_of_another_source) continue;
    if (const fs::path excluded = find_excluded_ancestor(source, project.directory); !excluded.empty()) {
      sources_by_excluded_directory[excluded].push_back(source);
    } else {
      const fs::path name = source.lexically_relative(project.directory.parent_path());
      placeholders.push_back(make_placeholder(source, name.generic_string(), reason));
    }
  }
  for (const auto& [directory, files] : sources_by_excluded_directory) {
    placeholders.push_back(make_directory_placeholder(directory, files, explain_excluded_directory(directory)));
  }
  return placeholders;
}

}  // namespace cudahost
