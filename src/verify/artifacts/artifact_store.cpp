#include "verify/artifacts/artifact_store.hpp"

#include "platform/files.hpp"
#include "verify/artifacts/bundle_writer.hpp"
#include "verify/artifacts/kept_directory.hpp"

namespace cudahost {
namespace {

Strings describe_omitted_links(const Paths& links, std::string_view destination) {
  Strings warnings;
  for (const fs::path& link : links) {
    warnings.push_back(fmt::format("{} lacks {}, a link to outside the tree", destination, link));
  }
  return warnings;
}

}  // namespace

ArtifactStore::ArtifactStore(const VerifyOptions& options, LibrarySearch library_search, ProgramSources sources)
    : bundle_(options.bundle), library_search_(std::move(library_search)), sources_(std::move(sources)) {
  if (options.build_directory.empty()) return;
  build_directory_ = normalize_path(options.build_directory);
  kept_programs_.emplace(staging_.emplace(build_directory_).path(), ProgramStore::Objects::include);
}

Strings ArtifactStore::keep_in_build_directory(const BuiltSamples& samples) {
  if (!kept_programs_) return {};
  std::map<fs::path, Paths> programs_by_directory;
  for (const fs::path& program : kept_programs_->copy_programs(samples, sources_)) {
    if (!program.empty()) programs_by_directory[program.parent_path()].push_back(program.filename());
  }
  Strings warnings = describe_omitted_links(kept_programs_->take_omitted_links(), "--build-dir");
  for (const auto& [directory, programs] : programs_by_directory) {
    const KeptDirectory destination(build_directory_ / directory.filename(), "--build-dir");
    destination.require_replaceable_files(directory, programs);
    for (const fs::path& path : destination.replace_files(directory)) {
      warnings.push_back(fmt::format("{} is not cudahost's file, so --build-dir did not replace it", path));
    }
  }
  return warnings;
}

Strings ArtifactStore::add_to_bundle(const BuiltSamples& samples) {
  if (bundle_ == nullptr) return {};
  Strings warnings;
  std::vector<Paths> libraries;
  for (const BuiltSample& sample : samples) {
    Paths& found = libraries.emplace_back();
    if (sample.program.empty()) continue;
    for (const fs::path& library : find_libraries_to_bundle(sample.program, library_search_)) {
      if (is_file(library)) {
        found.push_back(library);
      } else {
        warnings.push_back(fmt::format("{} needs {}, which is not on this machine, so the bundle lacks it",
                                       sample.result.name, library));
      }
    }
  }
  append(warnings, describe_omitted_links(bundle_->add_samples(samples, libraries, sources_), "The bundle"));
  return warnings;
}

Strings ArtifactStore::store_samples(const BuiltSamples& samples) {
  Strings warnings = keep_in_build_directory(samples);
  append(warnings, add_to_bundle(samples));
  return warnings;
}

void ArtifactStore::store_common_data(const fs::path& directory) {
  if (bundle_ != nullptr) bundle_->add_common_data(directory);
}

}  // namespace cudahost
