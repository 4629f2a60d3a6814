#pragma once

#include <map>
#include <mutex>

#include "platform/file_writing.hpp"
#include "verify/artifacts/bundled_sources.hpp"
#include "verify/artifacts/program_store.hpp"

namespace cudahost {

// Assembles a bundle in a staging directory. The destination is not modified before `commit`.
class BundleWriter {
 public:
  // Rejects a `directory` that holds anything but a bundle.
  BundleWriter(Machine machine, const fs::path& directory);

  // Adds the samples of one build; `libraries` has a list for each. A sample without a program keeps its verdict, so
  // that the later run reports it too. Returns the links that were left out. Thread-safe.
  Paths add_samples(BuiltSamples samples, const std::vector<Paths>& libraries, const ProgramSources& sources);
  // Adds the data that NVIDIA's samples look for two directories above their own. Thread-safe.
  void add_common_data(const fs::path& directory);

  // Notes for the report, on the sources and build files that the bundle has and lacks.
  [[nodiscard]] Strings describe_sources() const;

  // Replaces an earlier bundle's own files. `report` supplies the toolchain and the diagnoses.
  void commit(const Report& report);

  [[nodiscard]] Paths list_directories() const { return {directory_, staging_.path()}; }

 private:
  // Returns what it removed from each directory.
  std::map<fs::path, Paths> remove_unused_sources(const BuiltSamples& samples, const Paths& program_copies);
  void add_library(const fs::path& library, const fs::path& program_directory);

  Machine machine_;
  fs::path directory_;
  TemporaryDirectory staging_;
  ProgramStore programs_;
  std::mutex mutex_;
  BuiltSamples samples_;
  std::set<fs::path> kept_sources_;  // both by their paths in `programs`
  std::set<fs::path> omitted_sources_;
  std::map<fs::path, fs::path> library_sources_;  // by the path of the copy in lib
};

}  // namespace cudahost
