#include "verify/copy/copy_policy.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "verify/copying.hpp"
#include "verify/find/manifests.hpp"
#include "verify/json_file.hpp"

namespace cudahost {
namespace {

// Includes the directories above a named path, so that a copy reaches it.
bool is_named_path(const CopyPolicy::Scope& scope, const fs::path& path) {
  return std::ranges::any_of(scope.named_paths,
                             [&](const fs::path& named) { return is_inside(path, named) || is_inside(named, path); });
}

std::string format_path_list(const Strings& names) {
  constexpr size_t kMaxNameCount = 8;
  if (names.size() <= kMaxNameCount) return join_strings(names, ", ");
  return fmt::format("{} and {} more", join_strings({names.begin(), names.begin() + kMaxNameCount}, ", "),
                     names.size() - kMaxNameCount);
}

bool mentions_file_name(const std::set<std::string_view>& words, const fs::path& path) {
  return words.contains(path.filename().string());
}

// Whether a word of a message is the name of `path`, or of a file in it.
bool mentions_omitted_path(const std::set<std::string_view>& words, const fs::path& path) {
  constexpr int kMaxEntryCount = 5000;  // an ignored directory may hold a whole Python environment
  if (mentions_file_name(words, path)) return true;
  std::error_code error;
  fs::recursive_directory_iterator entry(path, fs::directory_options::skip_permission_denied, error);
  for (int count = 0; !error && entry != fs::end(entry) && count < kMaxEntryCount; entry.increment(error), ++count) {
    if (entry->path().has_extension() && mentions_file_name(words, *entry)) return true;
  }
  return false;
}

// The lines of a log that say that something is missing.
std::set<std::string_view> list_words_of_missing_files(const SampleResult& sample) {
  std::vector<std::string_view> lines;
  if (sample.failed_step == "run") lines.emplace_back(sample.detail);
  const std::string_view log = sample.log;
  const auto log_lines = split_lines(log);
  for (size_t index = 0; index < log_lines.size(); ++index) {
    const std::string line = to_lower_ascii(log_lines[index]);
    const auto is_in_line = [&](const char* phrase) { return line.contains(phrase); };
    constexpr std::array kPhrases{"no such file", "not found",  "no rule to make", "cannot find",     "could not find",
                                  "cannot open",  "can't open", "does not exist",  "not an existing", "missing"};
    if (std::ranges::none_of(kPhrases, is_in_line)) continue;
    lines.push_back(log_lines[index]);
    // CMake puts the name on the next line.
    if (line.ends_with(':') && index + 1 < log_lines.size()) lines.push_back(log_lines[index + 1]);
  }
  std::set<std::string_view> words;
  if (log.contains("no makefile found")) words = {"Makefile", "makefile", "GNUmakefile"};
  for (const std::string_view line : lines) {
    for (const std::string_view word : split(line, " \t/\\:,'\"`<>()")) words.insert(word);
  }
  return words;
}

}  // namespace

Paths read_named_paths(const Project& project) {
  const fs::path file = project.directory / kSampleManifest;
  if (!is_file(file)) return {};
  Paths paths;
  const auto read_names = [](const Json& manifest) { return manifest.value("files", Strings()); };
  for (const std::string& name : read_json_file(file, 1, "correct it", read_names)) {
    paths.push_back(normalize_path(project.directory / name));
    if (name.empty() || !is_inside(paths.back(), project.root)) {
      throw_input_error(R"({} has "{}" in "files", which is not inside {}: make a link to it there, and name the link)",
                        file, name, project.root);
    }
  }
  return paths;
}

CopyPolicy::CopyPolicy(const Environment& environment, const Paths& arguments) : ignored_files_(environment) {
  for (const fs::path& argument : arguments) {
    const fs::path path = normalize_path(argument);
    ignored_files_.add_required_directory(is_file(path) ? path.parent_path() : path);
  }
}

void CopyPolicy::add_required_directory(const fs::path& directory) {
  const std::scoped_lock lock(mutex_);
  ignored_files_.add_required_directory(directory);
}

bool CopyPolicy::is_ignored(const Scope& scope, const fs::path& path) {
  const std::scoped_lock lock(mutex_);
  return is_inside(path, scope.root) && !is_named_path(scope, path) && ignored_files_.is_ignored(scope.root, path);
}

bool CopyPolicy::record_omission(const Scope& scope, const fs::path& path, Reason reason) {
  const std::scoped_lock lock(mutex_);
  omissions_[scope.directory].emplace(path, reason);
  return false;
}

bool CopyPolicy::admit_path(const Scope& scope, const fs::path& path) {
  if (!is_ignored(scope, path)) return true;
  fs::path outermost = path;
  while (outermost.parent_path() != scope.directory && is_ignored(scope, outermost.parent_path())) {
    outermost = outermost.parent_path();
  }
  return record_omission(scope, outermost, Reason::ignored);
}

bool CopyPolicy::admit_link_target(const Scope& scope, const fs::path& path) {
  const auto is_in_named = [&](const fs::path& named) { return is_inside(path, named); };
  if (std::ranges::any_of(scope.named_paths, is_in_named)) return true;
  const fs::path root = resolve_path(scope.root);
  const fs::path target = resolve_link_target(path);
  if (!is_inside(target, root)) return record_omission(scope, path, Reason::outside);
  const fs::path relative_target = target.lexically_relative(root);
  const bool is_private = std::ranges::contains(relative_target, fs::path(".git")) ||
                          is_ignored(scope, normalize_path(scope.root / relative_target));
  return !is_private || record_omission(scope, path, Reason::ignored);
}

void CopyPolicy::require_checked_repositories() const {
  const std::scoped_lock lock(mutex_);
  if (const fs::path& repository = ignored_files_.get_unchecked_repository(); !repository.empty()) {
    throw_input_error("a bundle leaves out the files that git ignores, and git cannot list those of {}: install git",
                      repository);
  }
}

Strings CopyPolicy::describe_omissions() const {
  const std::scoped_lock lock(mutex_);
  Strings sentences;
  std::set<fs::path> listed_paths;
  // A sample's own copy precedes that of a tree around it, which lacks the same paths.
  for (const auto& [directory, paths] : omissions_ | std::views::reverse) {
    std::map<Reason, Strings> names;
    for (const auto& [path, reason] : paths) {
      // A sample's copy lists the files behind a link to a directory.
      const auto listed = listed_paths.lower_bound(path);
      if (listed != listed_paths.end() && (reason == Reason::outside ? is_inside(*listed, path) : *listed == path))
        continue;
      listed_paths.insert(path);
      names[reason].push_back(path.lexically_relative(directory).generic_string());
    }
    if (names.empty()) continue;
    Strings parts;
    for (const auto& [reason, list] : names) {
      parts.push_back(fmt::format("{} ({})", format_path_list(list),
                                  reason == Reason::ignored ? "ignored by git" : "linked from outside the tree"));
    }
    sentences.push_back(fmt::format(R"(Not copied from {}: {}. To copy a path, add it to "files" in the sample's {}.)",
                                    directory, join_strings(parts, "; "), kSampleManifest));
  }
  std::ranges::reverse(sentences);
  return sentences;
}

void CopyPolicy::explain_failure(SampleResult& sample) const {
  const std::scoped_lock lock(mutex_);
  if (sample.verdict != TestStatus::failed || omissions_.empty()) return;
  const fs::path& project = sample.id.project;
  const fs::path directory = directory_exists(project) ? project : project.parent_path();
  const std::set<std::string_view> words = list_words_of_missing_files(sample);
  for (const auto& [scope_directory, paths] : omissions_) {
    if (words.empty() || !is_inside(project, scope_directory)) continue;
    for (const auto& [path, reason] : paths) {
      if (!mentions_omitted_path(words, path)) continue;
      const std::string name = path.lexically_relative(directory).generic_string();
      // The script that generated a Makefile generated other files too.
      const std::string cure = to_lower_ascii(name).ends_with("makefile") ? "." : name;
      sample.detail += fmt::format(R"(; {} was not copied, as {}: add "files": ["{}"] to {})", name,
                                   reason == Reason::ignored ? "git ignores it" : "it links to outside the tree", cure,
                                   directory / kSampleManifest);
      return;
    }
  }
}

}  // namespace cudahost
