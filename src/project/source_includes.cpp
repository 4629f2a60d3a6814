#include "project/source_includes.hpp"

#include <algorithm>
#include <array>
#include <deque>

#include "base/error.hpp"
#include "base/option_values.hpp"
#include "base/quoting.hpp"
#include "base/text_file.hpp"
#include "platform/files.hpp"
#include "toolchain/preprocessor_expression.hpp"

namespace cudahost {
namespace {

constexpr size_t kMaxSourceBytes = size_t{64} << 20U;
constexpr size_t kMaxUnknownIncludeCount = 20;

std::optional<std::vector<Directive>> read_file_directives(const fs::path& file) {
  std::error_code error;
  if (!is_file(file) || fs::file_size(file, error) > kMaxSourceBytes) return std::nullopt;
  try {
    return read_directives(TextFile(read_file(file)).text());
  } catch (const Error&) {
    return std::nullopt;
  }
}

// `header` is in lower case. libcu++'s headers have no extension, unlike those in a project's own directory "cuda".
bool is_cccl_header(std::string_view header) {
  return header.starts_with("thrust/") || header.starts_with("cub/") || header.starts_with("cooperative_groups") ||
         header.starts_with("cuda/std/") || (header.starts_with("cuda/") && !header.contains('.'));
}

// Whether a header that is in none of the project's directories is named like one of the toolkit or of the system.
bool is_toolchain_header(std::string_view header) {
  constexpr auto kPrefixes =
      std::to_array<std::string_view>({"cu", "nv", "npp", "device_", "driver_", "vector_", "sm_", "mma", "math", "std",
                                       "string", "time", "assert", "float", "limits", "win", "gl/", "sys/", "omp"});
  return !header.contains('.') ||
         std::ranges::any_of(kPrefixes, [&](std::string_view prefix) { return header.starts_with(prefix); });
}

// The identifiers in the file's conditions, without its include guards. Another header may define any of them.
std::set<std::string> list_tested_macros(const std::vector<Directive>& directives) {
  std::set<std::string> names;
  for (size_t index = 0; index < directives.size(); ++index) {
    if (!directives[index].name.starts_with("if") && !directives[index].name.starts_with("elif")) continue;
    const bool precedes_definition = index + 1 < directives.size() && directives[index + 1].name == "define";
    std::string_view definition = precedes_definition ? std::string_view(directives[index + 1].operand) : "";
    const std::string_view guard = take_identifier(definition);
    for (const std::string_view word : split(directives[index].operand, " \t()!&|<>=+-*/%,?:~^")) {
      if (word != guard && word != "defined" && (word.front() < '0' || word.front() > '9')) names.emplace(word);
    }
  }
  return names;
}

// Follows the includes of the sources that have the same settings, and visits each file once.
class IncludeTraversal {
 public:
  IncludeTraversal(const IncludeSettings& settings, IncludeScanner::Language language,
                   IncludeScanner::DirectivesByFile& directives, SourceIncludes& result)
      : settings_(settings),
        is_cuda_(language == IncludeScanner::Language::cuda),
        directives_(directives),
        result_(result) {
    // The toolkit's headers are known by their names.
    std::ranges::copy_if(settings.directories, std::back_inserter(directories_),
                         [](const fs::path& directory) { return !is_file(directory / "cuda_runtime_api.h"); });
    for (const char* name : {"_WIN32", "_WIN64", "_MSC_VER", "__cplusplus"}) macros_[name] = "unknown_value";
    for (const char* name : {"__APPLE__", "__MACOSX", "MACOSX", "__linux__", "__CUDACC_RTC__", "__HIPCC__"})
      macros_[name] = std::nullopt;
    for (const char* name : {"__CUDACC__", "__NVCC__"})
      macros_[name] = is_cuda_ ? std::optional<std::string>("1") : std::nullopt;
    for (const std::string& definition : settings.definitions) {
      const size_t separator = definition.find('=');
      macros_[definition.substr(0, separator)] =
          separator == std::string::npos ? "1" : definition.substr(separator + 1);
    }
  }

  void scan_sources(const std::set<fs::path>& sources) {
    for (const fs::path& source : sources) {
      pending_.push_back({source, source.parent_path(), true});
      for (const std::string& header : settings_.forced_headers)
        follow_include({source, source.parent_path(), true}, {"include", '"' + header + '"', 1});
    }
    // Files that are certainly included come first, since each is visited once.
    while (!pending_.empty()) {
      const Visit visit = std::move(pending_.front());
      pending_.pop_front();
      if (visited_.insert(resolve_path(visit.file)).second) scan_file(visit);
    }
  }

 private:
  struct Visit {
    fs::path file;
    fs::path source_directory;  // cl.exe also searches the directories of the including files
    bool is_certain;
  };

  // The text for find_active_lines, in which each #include and #pragma is replaced by its index.
  [[nodiscard]] std::string format_conditional_text(const std::vector<Directive>& directives) const {
    std::string text;
    for (const std::string& name : list_tested_macros(directives)) {
      const auto macro = macros_.find(name);
      if (macro == macros_.end()) {
        text += fmt::format("#if {}\n#define {}\n#endif\n", kUnknownValue, name);
      } else if (const std::optional<std::string>& value = macro->second) {
        text += fmt::format("#define {} {}\n", name, replace_all(*value, "/", " "));
      }
    }
    for (size_t index = 0; index < directives.size(); ++index) {
      const auto& [name, operand, line] = directives[index];
      const bool is_indexed = name == "include" || name == "pragma";
      text += is_indexed ? fmt::format("{}\n", index) : fmt::format("#{} {}\n", name, replace_all(operand, "/*", ""));
    }
    return text;
  }

  void scan_file(const Visit& visit) {
    const auto [entry, is_new] = directives_.try_emplace(visit.file);
    auto& directives = entry->second;
    if (is_new) directives = read_file_directives(visit.file);
    if (!directives) return record_unknown(visit.file, 1, "a source that is missing, unreadable or over 64 MiB");
    for (const ActiveLine& line : find_active_lines(format_conditional_text(*directives), {})) {
      if (line.text.starts_with('#')) continue;
      const Directive& directive = directives->at(std::stoul(line.text));
      if (directive.name == "include") {
        follow_include({visit.file, visit.source_directory, visit.is_certain && line.unevaluated_condition.empty()},
                       directive);
      } else if (const auto words = split(directive.operand, " \t\"(),"); words.size() > 1) {
        result_.links_opencl |= to_lower_ascii(words.back()).starts_with("opencl");
      }
    }
  }

  void follow_include(const Visit& includer, const Directive& directive) {
    const std::string& operand = directive.operand;
    const bool is_quoted = operand.starts_with('"');
    if (!is_quoted && !operand.starts_with('<'))
      return record_unknown(includer.file, directive.line, "the macro in an #include");
    const std::string name = replace_all(operand.substr(1, operand.find_first_of("\">", 1) - 1), "\\", "/");
    const std::string lower_name = to_lower_ascii(name);
    if (const bool is_opencl = lower_name.starts_with("cl/"); is_opencl || is_cccl_header(lower_name)) {
      (is_opencl ? result_.includes_opencl : result_.includes_cccl) |= includer.is_certain;
      if (!includer.is_certain && is_opencl != is_cuda_)
        record_unknown(includer.file, directive.line, "the condition of an #include");
      return;
    }
    const fs::path header = find_header(includer, name, is_quoted);
    if (!header.empty()) {
      pending_.insert(includer.is_certain ? pending_.begin() : pending_.end(),
                      {header, includer.source_directory, includer.is_certain});
    } else if (is_quoted && includer.is_certain && !is_toolchain_header(lower_name)) {
      record_unknown(includer.file, directive.line, "the file of an #include");
    }
  }

  fs::path find_header(const Visit& includer, const std::string& name, bool is_quoted) {
    for (const fs::path& directory : {includer.file.parent_path(), includer.source_directory}) {
      if (is_quoted && is_file(directory / name)) return normalize_path(directory / name);
    }
    const auto [entry, is_new] = headers_.try_emplace(name);
    if (!is_new) return entry->second;
    const auto found =
        std::ranges::find_if(directories_, [&](const fs::path& directory) { return is_file(directory / name); });
    if (found != directories_.end()) entry->second = normalize_path(*found / name);
    return entry->second;
  }

  void record_unknown(const fs::path& file, size_t line, const char* description) {
    if (result_.unevaluated.size() < kMaxUnknownIncludeCount) result_.unevaluated.push_back({file, line, description});
  }

  const IncludeSettings& settings_;
  bool is_cuda_;
  IncludeScanner::DirectivesByFile& directives_;
  SourceIncludes& result_;
  Paths directories_;
  std::map<std::string, std::optional<std::string>> macros_;  // no value for one that is known to be undefined
  std::map<std::string, fs::path> headers_;                   // in `directories_`, by name
  std::deque<Visit> pending_;
  std::set<fs::path> visited_;
};

}  // namespace

void IncludeSettings::add_flags(const Strings& flags, const fs::path& directory) {
  constexpr size_t kMaxOptionsFileBytes = size_t{1} << 20U;
  Strings words = flags;
  for (const std::string& name : find_option_values(flags, {"--options-file", "-optf"})) {
    if (is_file(directory / name))
      append(words, split_windows_arguments(read_file(directory / name, kMaxOptionsFileBytes)));
  }
  for (const std::string& name : find_option_values(words, {"-I", "/I", "-isystem", "--include-path"})) {
    if (!has_unknown_value(name)) directories.push_back(directory / replace_all(name, "\\", "/"));
  }
  append(definitions, find_option_values(words, {"-D", "/D", "--define-macro"}));
  append(forced_headers, find_option_values(words, {"-include", "--pre-include"}));
}

const SourceIncludes& IncludeScanner::scan_sources(const SourceGroups& groups, Language language) {
  const auto [entry, is_new] = results_.try_emplace({groups, language});
  SourceIncludes& result = entry->second;
  if (!is_new) return result;
  for (const auto& [settings, sources] : groups)
    IncludeTraversal(settings, language, directives_, result).scan_sources(sources);
  if (language == Language::cuda ? result.includes_cccl : result.includes_opencl) result.unevaluated.clear();
  return result;
}

}  // namespace cudahost
