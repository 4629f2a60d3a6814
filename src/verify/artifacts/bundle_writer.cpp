#include "verify/artifacts/bundle_writer.hpp"

#include <algorithm>
#include <tuple>

#include "base/error.hpp"
#include "binary/file_header.hpp"
#include "platform/files.hpp"
#include "platform/this_process.hpp"
#include "verify/artifacts/bundle_manifest.hpp"
#include "verify/artifacts/bundled_libraries.hpp"
#include "verify/artifacts/kept_directory.hpp"
#include "verify/copying.hpp"
#include "verify/find/unbuilt_sources.hpp"
#include "verify/result_collector.hpp"
#include "verify/run/run_environment.hpp"

namespace cudahost {
namespace {

fs::path resolve_bundle_directory(const fs::path& argument) {
  fs::path directory = resolve_path(argument);
  if (is_file(directory) || (!list_directory(directory).empty() && !is_bundle(directory))) {
    throw_input_error("{} holds other files: give --bundle a new directory, an empty one or an earlier bundle",
                      directory);
  }
  require_writable(directory / kBundleManifestName);
  return directory;
}

// Diagnosis follows the last run, so the samples were added without it. A bundled program is diagnosed where it runs.
void copy_build_diagnoses(const Report& report, BuiltSamples& samples) {
  std::map<SampleId, const SampleResult*> results;
  for (const SampleResult& result : report.samples) results[result.id] = &result;
  for (BuiltSample& sample : samples) {
    if (sample.program.empty()) sample.result.diagnoses = results.at(sample.result.id)->diagnoses;
  }
}

// The programs that the manifest of the bundle in `directory` lists, and the libraries that they load from it.
Paths list_manifest_binaries(const Machine& machine, const fs::path& directory) {
  LibrarySearch search{machine.windows, machine.environment, {directory / "lib"}};
  search.environment.prepend_directories(get_library_path_variable(machine), search.runtime_directories);
  Paths binaries;
  for (const BuiltSample& sample : read_bundle_manifest(machine, directory).samples) {
    if (!is_file(directory / sample.program)) continue;
    binaries.push_back(sample.program);
    for (const fs::path& library : find_libraries_to_bundle(directory / sample.program, search))
      binaries.push_back("lib" / library.filename());
  }
  return binaries;
}

// A bundle of version 0.5 has no record, and an archive may drop it. Only binaries are known to be cudahost's then, and
// one that is newer than the manifest, which was written last, is not.
void add_unrecorded_files(KeptDirectory& destination, const Machine& machine, const fs::path& directory,
                          const fs::path& staged) {
  const fs::file_time_type manifest_time = fs::last_write_time(directory / kBundleManifestName);
  const auto is_binary = [&](const fs::path& file) {
    return is_file(directory / file) && !is_link(directory / file) &&
           read_file_header(ByteRange(directory / file)).is_linked;
  };
  if (const fs::path file = machine.get_program_name("cudahost"); is_binary(file))
    destination.add_replaceable_file(file);
  for (const fs::path& file : list_manifest_binaries(machine, directory)) {
    if (is_file(staged / file) && is_binary(file) && fs::last_write_time(directory / file) <= manifest_time)
      destination.add_replaceable_file(file);
  }
  destination.add_identical_files(staged);
}

constexpr const char* kBundleSourceAdvice = R"(To bundle one, add it to "files" in the sample's sample.json.)";

}  // namespace

BundleWriter::BundleWriter(Machine machine, const fs::path& directory)
    : machine_(std::move(machine)),
      directory_(resolve_bundle_directory(directory)),
      staging_(directory_exists(directory_) ? directory_ : directory_.parent_path()),
      programs_(staging_.path(), ProgramStore::Objects::exclude) {}

Paths BundleWriter::add_samples(BuiltSamples samples, const std::vector<Paths>& libraries,
                                const ProgramSources& sources) {
  const Paths program_copies = programs_.copy_programs(samples, sources);
  auto omitted_sources = remove_unused_sources(samples, program_copies);
  const std::scoped_lock lock(mutex_);
  for (size_t index = 0; index < samples.size(); ++index) {
    BuiltSample& sample = samples[index];
    sanitize_result(sample.result);
    sample.result.log = truncate_middle(sample.result.log, sample.program.empty() ? 4096 : 1024);
    if (const Paths& omitted = omitted_sources[program_copies[index].parent_path()]; !omitted.empty()) {
      sample.result.log += sanitize_line(fmt::format("The bundle leaves out {}. {}", format_source_list(omitted, ""),
                                                     kBundleSourceAdvice)) +
                           '\n';
    }
    if (!sample.program.empty()) sample.program = program_copies[index].lexically_relative(staging_.path());
    for (const fs::path& library : libraries.at(index)) add_library(library, program_copies[index].parent_path());
    samples_.push_back(std::move(sample));
  }
  return programs_.take_omitted_links();
}

std::map<fs::path, Paths> BundleWriter::remove_unused_sources(const BuiltSamples& samples,
                                                              const Paths& program_copies) {
  std::map<fs::path, std::vector<const BuiltSample*>> samples_by_directory;
  for (size_t index = 0; index < samples.size(); ++index) {
    if (!samples[index].program.empty())
      samples_by_directory[program_copies[index].parent_path()].push_back(&samples[index]);
  }
  BundledSourceSelector selector;
  std::map<fs::path, Paths> omitted_sources;
  for (const auto& [directory, owners] : samples_by_directory) {
    SourceSelection selection = selector.select_sources(directory, owners);
    for (const fs::path& file : selection.omitted) remove_path(directory / file);
    const std::scoped_lock lock(mutex_);
    for (const fs::path& file : selection.kept) kept_sources_.insert(directory.filename() / file);
    for (const fs::path& file : selection.omitted) omitted_sources_.insert(directory.filename() / file);
    omitted_sources[directory] = std::move(selection.omitted);
  }
  return omitted_sources;
}

Strings BundleWriter::describe_sources() const {
  const auto format_files = [](const std::set<fs::path>& files) {
    return sanitize_line(format_source_list({files.begin(), files.end()}, ""));
  };
  Strings notes;
  if (!omitted_sources_.empty()) {
    notes.push_back(fmt::format("The bundle leaves out the sources and build files that no program names: {}. {}",
                                format_files(omitted_sources_), kBundleSourceAdvice));
  }
  if (!kept_sources_.empty())
    notes.push_back(
        fmt::format("The bundle holds the sources that a program may open: {}.", format_files(kept_sources_)));
  return notes;
}

void BundleWriter::add_library(const fs::path& library, const fs::path& program_directory) {
  const fs::path shared_copy = staging_.path() / "lib" / library.filename();
  const fs::path source = resolve_path(library);
  const auto [entry, is_new] = library_sources_.try_emplace(shared_copy, source);
  if (is_new) copy_one_file(library, shared_copy);
  // Another project has a different library of this name.
  if (entry->second != source) copy_one_file(library, program_directory / library.filename());
}

void BundleWriter::add_common_data(const fs::path& directory) {
  const std::scoped_lock lock(mutex_);
  if (directory_exists(directory)) copy_directory(directory, staging_.path() / "Common" / "data");
}

void BundleWriter::commit(const Report& report) {
  std::ranges::sort(samples_, is_reported_before, &BuiltSample::result);
  copy_build_diagnoses(report, samples_);
  Report build_report{.toolchain = report.toolchain, .architectures = report.architectures, .shard = report.shard};
  copy_one_file(get_executable_path(), staging_.path() / machine_.get_program_name("cudahost"));
  programs_.remove_shared_copies();

  const Paths staged_files = list_relative_files(staging_.path());
  KeptDirectory destination(directory_, "--bundle");
  if (is_bundle(directory_) && !destination.has_record())
    add_unrecorded_files(destination, machine_, directory_, staging_.path());
  destination.require_replaceable_files(staging_.path(), staged_files);

  // The manifest is removed first and added last, so that an incomplete bundle is not recognised as one.
  ensure_directory(directory_);
  fs::remove(directory_ / kBundleManifestName);
  std::ignore = destination.replace_files(staging_.path());
  write_bundle_manifest(machine_, staging_.path(), {std::move(build_report), std::move(samples_)});
  rename_path(staging_.path() / kBundleManifestName, directory_ / kBundleManifestName);
}

}  // namespace cudahost
