#include "verify/artifacts/bundled_sources.hpp"

#include <algorithm>
#include <array>

#include "binary/file_header.hpp"
#include "platform/files.hpp"
#include "shim/text/tokens.hpp"
#include "verify/artifacts/kept_directory.hpp"
#include "verify/build/cuda_objects.hpp"
#include "verify/copying.hpp"
#include "verify/find/source_file.hpp"

namespace cudahost {
namespace {

bool is_translation_unit(const fs::path& file) {
  constexpr auto kExtensions = std::to_array<std::string_view>({".cppm", ".ixx", ".hip", ".f90", ".cuf", ".ii"});
  return is_source(file) || std::ranges::contains(kExtensions, to_lower_ascii(file.extension().string()));
}

bool is_source_or_build_file(const fs::path& file) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"makefile", "gnumakefile", "makefile.am", "cmakelists.txt", "cmakepresets.json", "compile_commands.json",
       "meson.build", "build.bazel", "configure", "configure.ac", "config.status", "config.log", "nsighteclipse.xml"});
  constexpr auto kExtensions = std::to_array<std::string_view>(
      {".mk", ".mak", ".sln", ".slnx", ".vcxproj", ".vcxitems", ".filters", ".props", ".targets"});
  // A template, a backup or a user's settings has the name of its file, and one of these.
  constexpr auto kFurtherSuffixes = std::to_array<std::string_view>({"~", ".bak", ".orig", ".in", ".user"});
  std::string name = to_lower_ascii(file.filename().string());
  for (const std::string_view suffix : kFurtherSuffixes) {
    if (name.ends_with(suffix)) name.resize(name.size() - suffix.size());
  }
  return is_translation_unit(name) || is_header(name) || std::ranges::contains(kNames, name) ||
         name.starts_with("makefile.") || std::ranges::contains(kExtensions, fs::path(name).extension().string());
}

bool is_file_name_character(char character) {
  return is_identifier_character(character) || character == '.' || character == '-' || character == '+' ||
         static_cast<unsigned char>(character) >= 0x80;
}

template <typename Visitor>
void visit_words(std::string_view text, const Visitor& visit) {
  for (size_t start = 0, end = 0; start < text.size(); start = ++end) {
    while (end < text.size() && is_file_name_character(text[end])) ++end;
    if (end > start) visit(text.substr(start, end - start));
  }
}

void add_words(std::set<std::string>& words, std::string_view text) {
  visit_words(text, [&](std::string_view word) { words.insert(to_lower_ascii(word)); });
}

// Names are compared by their last word, so that a name with a space matches too.
std::string get_name_key(const fs::path& file) {
  std::string key;
  const std::string name = file.filename().string();
  visit_words(name, [&](std::string_view word) { key = to_lower_ascii(word); });
  return key;
}

void add_literal(FileMentions& mentions, const Token& token) {
  if (token.kind != TokenKind::literal || !token.text.ends_with('"')) return;
  std::string text = to_lower_ascii(token.text.substr(token.text.find('"')));
  add_words(mentions.names, text);
  text = replace_all(replace_all(replace_all(text, "\\\\", "/"), "\\n", " "), "\\t", " ");
  add_words(mentions.names, text);
  if (!text.contains(' ')) add_words(mentions.directories, text);

  // What follows the last directory, or the last placeholder of printf or std::format.
  size_t start = text.find_last_of("\"/}%", text.size() - 2);
  if (text[start] == '%') start = text.find_first_of("sdiu\"", start);
  const std::string suffix = text.substr(start, text.size() - 1 - start).erase(0, 1);
  const bool is_partial = text[start] != '/' && (start > 0 || suffix.find_first_of("._-") == 0);
  if (is_partial && suffix.contains('.')) mentions.suffixes.insert(suffix);
}

void add_source_mentions(FileMentions& mentions, const fs::path& file) {
  if (!is_file(file)) return;
  const std::string text = read_source_text(file);
  const TokenList tokens(text);
  for (size_t index = 0; index < tokens.size(); ++index) {
    add_literal(mentions, tokens[index]);
    if (tokens[index].kind != TokenKind::directive) continue;
    const TokenList directive(tokens[index].text.substr(1));
    if (directive.size() < 2) continue;
    if (directive[0] == "include") add_words(mentions.includes, directive.get_text(1, directive.size() - 1));
    for (size_t part = 1; directive[0] == "define" && part < directive.size(); ++part) {
      add_literal(mentions, directive[part]);
    }
  }
}

bool is_opencl_source(const fs::path& file) { return to_lower_ascii(file.extension().string()) == ".cl"; }

// The files of one program directory, and which of them its programs can reach by name.
class ReachableFiles {
 public:
  ReachableFiles(fs::path directory, const Paths& files) : directory_(std::move(directory)) {
    for (const fs::path& file : files) unreached_.emplace(get_name_key(file), file);
  }

  // Also reaches what those files refer to.
  void add_names(const std::set<std::string>& names) {
    for (Strings pending(names.begin(), names.end()); !pending.empty();) {
      const auto [first, last] = unreached_.equal_range(pending.back());
      pending.pop_back();
      for (auto entry = first; entry != last; ++entry) {
        std::ranges::copy(list_references(directory_ / entry->second), std::back_inserter(pending));
      }
      unreached_.erase(first, last);
    }
  }

  [[nodiscard]] bool contains(const fs::path& file) const { return !unreached_.contains(get_name_key(file)); }

 private:
  // The target of a link, the headers of a source, and the sources that a data file in text form lists.
  static std::set<std::string> list_references(const fs::path& file) {
    if (is_link(file)) return {get_name_key(resolve_link_target(file))};
    FileMentions mentions;
    if (is_source_or_build_file(file) || is_opencl_source(file)) {
      add_source_mentions(mentions, file);
    } else if (!read_file(file, 4096).contains('\0')) {
      const std::string text = read_source_text(file);
      visit_words(text, [&](std::string_view word) {
        if (word.contains('.') && !is_number(word)) mentions.includes.insert(to_lower_ascii(word));
      });
    }
    return mentions.includes;
  }

  static bool is_number(std::string_view word) {
    return word.find_first_not_of("0123456789.+-eE") == std::string_view::npos;
  }

  fs::path directory_;
  std::multimap<std::string, fs::path> unreached_;  // by get_name_key
};

// The names that the manifest and the arguments give to a program.
void add_configured_names(std::set<std::string>& names, const BuiltSample& sample) {
  for (const fs::path& path : sample.named_paths) {
    names.insert(get_name_key(path));
    for (const fs::path& file : list_files_recursively(path)) names.insert(get_name_key(file));
  }
  for (const Strings& arguments : sample.run_plan.runs) add_words(names, join_strings(arguments, " "));
}

// A program holds the names of its own sources, for __FILE__ and debuggers. Those of the others are for run time.
void remove_compiled_files(Paths& files, const fs::path& directory, const FileMentions& mentions,
                           const std::vector<const BuiltSample*>& samples) {
  std::erase_if(files, [&](const fs::path& file) {
    if (mentions.includes.contains(get_name_key(file))) return true;
    if (!is_cuda_source(file)) return is_translation_unit(file);
    return is_file(directory / file) && scan_source_text(read_source_text(directory / file)).defines_main;
  });
  if (std::ranges::none_of(files, is_cuda_source)) return;
  BuiltObjects objects;
  for (const BuiltSample* sample : samples) {
    objects.push_back({"", describe_object_file(read_object_file(ByteRange(sample->program)))});
    for (const CompiledObject& object : sample->result.objects) objects.push_back({object.source});
  }
  const auto cuda_sources = std::ranges::partition(files, std::not_fn(is_cuda_source));
  Paths uncompiled_sources(cuda_sources.begin(), cuda_sources.end());
  files.erase(cuda_sources.begin(), cuda_sources.end());
  remove_compiled_sources(uncompiled_sources, objects);
  append(files, uncompiled_sources);
}

// A name may also come from a compiler's -D option, from a source outside the project, or from a directory's listing.
void add_indirect_names(std::set<std::string>& names, const Paths& uncompiled_files, const FileMentions& mentions,
                        const Paths& binaries) {
  std::set<std::string, std::less<>> unnamed;
  for (const fs::path& file : uncompiled_files) {
    const std::string key = get_name_key(file);
    const bool has_suffix =
        std::ranges::any_of(mentions.suffixes, [&](const std::string& suffix) { return key.ends_with(suffix); });
    const bool is_listed = mentions.directories.contains(get_name_key(file.parent_path()));
    if (has_suffix || is_listed) {
      names.insert(key);
    } else if (is_cuda_source(file) || is_header(file)) {
      unnamed.insert(key);
    }
  }
  for (const fs::path& binary : unnamed.empty() ? Paths() : binaries) {
    const std::string bytes = read_file(binary);
    visit_words(bytes, [&](std::string_view word) {
      if (word.contains('.') && unnamed.contains(to_lower_ascii(word))) names.insert(to_lower_ascii(word));
    });
  }
}

}  // namespace

const FileMentions& BundledSourceSelector::get_mentions(const BuiltSample& sample) {
  const auto [entry, is_new] = mentions_.try_emplace(sample.source_directory);
  if (!is_new) return entry->second;
  Paths files = sample.data_owner ? *sample.data_owner->data_files : list_files_recursively(sample.source_directory);
  if (sample.data_owner) append(files, sample.data_owner->sources);
  for (const fs::path& file : files) {
    if (is_source(file) || is_header(file)) add_source_mentions(entry->second, sample.source_directory / file);
  }
  return entry->second;
}

SourceSelection BundledSourceSelector::select_sources(const fs::path& directory,
                                                      const std::vector<const BuiltSample*>& samples) {
  Paths files = list_relative_files(directory);
  for (const BuiltSample* sample : samples) std::erase(files, sample->program.filename());
  std::ranges::sort(files);
  Paths candidates;
  std::ranges::copy_if(files, std::back_inserter(candidates), is_source_or_build_file);
  if (candidates.empty()) return {};

  std::set<std::string> names;
  Paths binaries;
  for (const fs::path& file : files) {
    if (is_source_or_build_file(file)) continue;
    const fs::path path = directory / file;
    if (is_opencl_source(file) || is_link(path)) {
      names.insert(get_name_key(file));
    } else if (read_file_header(ByteRange(path)).is_linked) {
      binaries.push_back(path);
    }
  }
  std::map<fs::path, const BuiltSample*> samples_by_project;
  for (const BuiltSample* sample : samples) {
    add_configured_names(names, *sample);
    binaries.push_back(sample->program);
    samples_by_project.emplace(sample->source_directory, sample);
  }
  for (const auto& [source_directory, sample] : samples_by_project) {
    const FileMentions& mentions = get_mentions(*sample);
    names.insert(mentions.names.begin(), mentions.names.end());
    Paths uncompiled_files = candidates;
    remove_compiled_files(uncompiled_files, directory, mentions, samples);
    add_indirect_names(names, uncompiled_files, mentions, binaries);
  }

  ReachableFiles reachable(directory, files);
  reachable.add_names(names);
  SourceSelection selection;
  for (const fs::path& file : candidates)
    (reachable.contains(file) ? selection.kept : selection.omitted).push_back(file);
  return selection;
}

}  // namespace cudahost
