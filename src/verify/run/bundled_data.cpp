#include "verify/run/bundled_data.hpp"

#include "base/hash.hpp"
#include "verify/cache/disk_state.hpp"
#include "verify/copying.hpp"

namespace cudahost {
namespace {

using FileSources = std::map<fs::path, fs::path>;

// Several programs in one directory already share its copy, for longer than one run.
Paths list_single_program_directories(const BuiltSamples& samples) {
  Paths directories;
  for (const auto& [directory, program_count] : count_programs_by_directory(samples)) {
    if (program_count == 1) directories.push_back(directory);
  }
  return directories;
}

// For each directory, the files that another has too, each with the first such file as its source.
std::map<fs::path, FileSources> find_duplicate_files(const Paths& directories, const fs::path& bundle) {
  std::map<std::pair<fs::path, std::uintmax_t>, Paths> directories_by_name_and_size;
  for (const fs::path& directory : directories) {
    for (const fs::path& file : list_files_recursively(bundle / directory)) {
      if (const std::uintmax_t byte_count = fs::file_size(file); byte_count >= kMinSharedBytes)
        directories_by_name_and_size[{file.lexically_relative(bundle / directory), byte_count}].push_back(directory);
    }
  }
  std::map<fs::path, FileSources> duplicates;
  for (const auto& [key, candidates] : directories_by_name_and_size) {
    if (candidates.size() < 2) continue;
    const fs::path& name = key.first;
    const fs::path first_file = bundle / candidates.front() / name;
    const std::string first_hash = hash_file_content(first_file);
    // An archive may have turned the bundle's hard links into copies.
    std::map<std::string, Paths> directories_by_hash;
    for (const fs::path& directory : candidates) {
      const fs::path file = bundle / directory / name;
      directories_by_hash[fs::equivalent(file, first_file) ? first_hash : hash_file_content(file)].push_back(directory);
    }
    for (const auto& [hash, owners] : directories_by_hash) {
      if (owners.size() < 2) continue;
      for (const fs::path& directory : owners) duplicates[directory][name] = bundle / owners.front() / name;
    }
  }
  return duplicates;
}

}  // namespace

std::map<fs::path, std::shared_ptr<BundledDataSet>> find_bundled_data_sets(const BuiltSamples& samples,
                                                                           const fs::path& bundle,
                                                                           const fs::path& scratch_directory) {
  std::map<FileSources, std::shared_ptr<BundledDataSet>> distinct_sets;
  std::map<fs::path, std::shared_ptr<BundledDataSet>> data_sets;
  for (const auto& [directory, sources] : find_duplicate_files(list_single_program_directories(samples), bundle)) {
    std::uintmax_t byte_count = 0;
    for (const auto& [name, source] : sources) byte_count += fs::file_size(source);
    if (byte_count <= kMaxPrivateBytes) continue;
    auto& data_set = distinct_sets[sources];
    if (!data_set) data_set = std::make_shared<BundledDataSet>(sources, scratch_directory / directory.filename());
    data_sets[directory] = data_set;
  }
  return data_sets;
}

}  // namespace cudahost
