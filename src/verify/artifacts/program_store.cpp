#include "verify/artifacts/program_store.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "platform/files.hpp"
#include "verify/copying.hpp"

namespace cudahost {
namespace {

bool is_intermediate_file(const fs::path& path) {
  constexpr std::array<std::string_view, 9> kExtensions{".a",    ".lib",  ".exp",   ".ilk",  ".iobj",
                                                        ".ipdb", ".tlog", ".cmake", ".ninja"};
  const std::string name = path.filename().string();
  if (name.starts_with('.') || name == "CMakeFiles" || name == "CMakeCache.txt") return true;
  return directory_exists(path / "CMakeFiles") || std::ranges::contains(kExtensions, path.extension().string());
}

bool is_compiled_object(const fs::path& path) {
  if (path.extension() == ".o") return true;
  // Wavefront meshes have the extension .obj too.
  return path.extension() == ".obj" && is_file(path) && read_object_producer(path).has_value();
}

}  // namespace

Paths ProgramStore::copy_programs(const BuiltSamples& samples, const ProgramSources& sources) {
  std::map<fs::path, fs::path> directory_copies;
  Paths program_copies;
  for (const BuiltSample& sample : samples) {
    fs::path& program_copy = program_copies.emplace_back();
    if (sample.program.empty()) continue;
    fs::path& directory_copy = directory_copies[sample.program.parent_path()];
    if (directory_copy.empty()) {
      directory_copy = reserve_directory(sample.result.name);
      copy_program_directory(sample.program.parent_path(), directory_copy, sources);
      sources.sample_data.copy_data(sample, directory_copy, data_copies_);
    }
    program_copy = directory_copy / sample.program.filename();
  }
  return program_copies;
}

fs::path ProgramStore::reserve_directory(const std::string& sample_name) {
  const std::scoped_lock lock(mutex_);
  const std::string base_name = replace_all(sample_name, "/", "-");
  std::string name = base_name;
  for (size_t number = reserved_names_.size(); !reserved_names_.insert(to_lower_ascii(name)).second; ++number) {
    name = fmt::format("{}-{}", base_name, number);
  }
  return root_ / name;
}

void ProgramStore::copy_program_directory(const fs::path& source, const fs::path& destination,
                                          const ProgramSources& sources) {
  const auto is_copied = [&](const fs::path& path) {
    return !is_intermediate_file(path) && (objects_ == Objects::include || !is_compiled_object(path));
  };
  // A build may link its data beside the program. For NVRTC it copies the toolkit's headers, which may be links.
  const auto follows_link = [&](const fs::path& link) {
    const fs::path target = resolve_link_target(link);
    if (sources.tree_copies.is_in_copy(target) || is_inside(target, sources.toolkit_include_directory)) return true;
    const std::scoped_lock lock(mutex_);
    omitted_links_.push_back(destination.filename() / link.lexically_proximate(source));
    return false;
  };
  copy_directory(source, destination, is_copied, follows_link);
}

Paths ProgramStore::take_omitted_links() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(omitted_links_, {});
}

}  // namespace cudahost
