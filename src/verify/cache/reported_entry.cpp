#include "verify/cache/reported_entry.hpp"

#include <algorithm>
#include <array>

#include "base/text_file.hpp"
#include "platform/files.hpp"
#include "project/directives.hpp"
#include "verify/cache/cache_key.hpp"
#include "verify/cache/volatile_inputs.hpp"

namespace cudahost {
namespace {

// Without their leading dashes or slash. Each takes its directory attached, after `=` or `:`, or as the next argument.
constexpr auto kSearchOptions =
    std::to_array<std::string_view>({"include-path", "system-include", "include-directory", "isystem", "iquote",
                                     "idirafter", "imsvc", "external:I", "cxx-isystem", "I"});

// These make a compiler read files that it does not report, or search directories that they do not name.
constexpr auto kOpaqueOptions = std::to_array<std::string_view>(
    {"sysroot",   "isysroot",     "winsysroot", "winsdk",       "vctools",      "iprefix",
     "iwith",     "ivfsoverlay",  "vfsoverlay", "external:env", "include-pch",  "config",
     "specs",     "resource-dir", "fplugin",    "fpass-plugin", "fprofile",     "fmodule",
     "fsanitize", "embed-dir",    "reference",  "headerUnit",   "ifcSearchDir", "Yu",
     "Fp",        "FU",           "AI",         "B1",           "B2",           "Bx"});

// The words that nvcc and the driver pass on as options: -Xcompiler=-Ia,-Ib has three.
Strings split_forwarded_options(const Strings& arguments) {
  Strings words;
  for (const std::string& argument : arguments) {
    const bool is_forwarded =
        (!words.empty() && (words.back() == "-Xcompiler" || words.back() == "--compiler-options")) ||
        argument.starts_with("-Xcompiler=") || argument.starts_with("--compiler-options=") ||
        argument.starts_with("-Wp,");
    const std::string unwrapped = replace_all(argument, "clang:", "clang,");
    for (const std::string_view word : split(unwrapped, is_forwarded ? ",= \"" : ",=")) words.emplace_back(word);
  }
  return words;
}

std::string_view strip_option_prefix(std::string_view word) {
  const size_t length = word.starts_with('/') ? 1 : std::min(word.find_first_not_of('-'), word.size());
  return length == 0 ? "" : word.substr(length);
}

// Any word may be a directory of a list, so each counts. One that is none has an empty listing.
std::set<std::string> list_search_directories(const Command& command) {
  std::set<std::string> directories{"."};
  for (const char* name : {"INCLUDE", "EXTERNAL_INCLUDE", "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}) {
    for (const fs::path& directory : command.environment.get_directories(name)) directories.insert(directory.string());
  }
  const Strings arguments = expand_arguments(command);
  Strings words = split_forwarded_options(arguments);
  append(words, arguments);  // a directory may have a comma in its name
  for (const std::string& word : words) {
    const std::string_view option = strip_option_prefix(word);
    const auto is_prefix = [&](std::string_view name) { return option.starts_with(name); };
    if (std::ranges::any_of(kOpaqueOptions, is_prefix)) throw UncacheableStep("has the option " + word);
    const auto search_option = std::ranges::find_if(kSearchOptions, is_prefix);
    if (search_option != kSearchOptions.end()) directories.emplace(option.substr(search_option->size()));
    if (!word.starts_with('-')) directories.insert(word);
  }
  directories.erase("");
  return directories;
}

// The <NAME> and "NAME" in a directive that look like a header's.
Strings list_header_names(std::string_view directive) {
  Strings names;
  for (size_t start = directive.find_first_of("<\""); start != std::string_view::npos;) {
    size_t end = directive.find_first_of("<>\"", start + 1);
    const std::string_view name = directive.substr(start + 1, end - start - 1);
    const bool is_closed = end != std::string_view::npos && directive[end] == (directive[start] == '<' ? '>' : '"');
    const bool is_operand = name.contains('.') || (start > 0 && directive[start - 1] == '(');
    if (is_closed && is_operand && !name.empty() && is_ascii(name) &&
        name.find_first_of(" \t%:,*?|()") == std::string_view::npos)
      names.emplace_back(name);
    start = is_closed ? directive.find_first_of("<\"", end + 1) : end;
  }
  return names;
}

// Whether `operand` is a parameter of the macro in `definition`, as in a wrapper of __has_include.
bool is_macro_parameter(std::string_view definition, std::string_view operand) {
  const auto parameters = split(extract_between(definition, "(", ")"), " \t,");
  const bool has_parameters = definition.find('(') < definition.find_first_of(" \t");
  return has_parameters && (operand == "__VA_ARGS__" || std::ranges::contains(parameters, operand));
}

// The names that a file may test with __has_include or a macro that wraps it, and the operands of #include that leave
// the search directory. No listing covers either.
Strings list_unlisted_operands(std::string_view text, const std::string& file) {
  Strings operands;
  for (const auto& [keyword, content, line] : read_directives(text)) {
    const std::string_view directive = content;
    if (keyword == "include" && directive.contains("..")) append(operands, list_header_names(directive));
    if (keyword != "if" && keyword != "elif" && keyword != "define") continue;
    append(operands, list_header_names(directive));
    for (size_t offset = directive.find("__has_include"); offset != std::string_view::npos;
         offset = directive.find("__has_include", offset + 1)) {
      const std::string_view rest = directive.substr(offset);
      const std::string_view name = trim_whitespace(rest.substr(0, rest.find('(')));
      const std::string_view operand = trim_whitespace(extract_between(rest, "(", ")"));
      if ((name != "__has_include" && name != "__has_include_next") || operand.empty()) continue;
      if (operand.size() > 2 && (operand.front() == '"' || operand.front() == '<')) {
        operands.emplace_back(operand.substr(1, operand.size() - 2));
      } else if (keyword != "define" || !is_macro_parameter(directive, operand)) {
        throw UncacheableStep("read " + file + ", which has a macro in __has_include");
      }
    }
  }
  return operands;
}

// Returns the names that `file` may have looked for in vain.
Strings scan_reported_file(const BuildStep& step, const std::string& file, fs::file_time_type start_time) {
  const fs::path path = locate_step_input(step, file);
  const auto write_time = fs::last_write_time(path);
  // A time in the future comes from another machine's clock, not from an edit.
  if (write_time >= start_time && write_time <= fs::file_time_type::clock::now()) {
    throw UncacheableStep("used " + file + ", which changed meanwhile");
  }
  const std::string text = TextFile(read_file(path)).text();
  std::string word = find_volatile_word(text, false);
  for (const char* directive : {".incbin", ".include ", "#embed", "__has_embed", "#import ", "#using "}) {
    if (text.contains(directive)) word = directive;
  }
  if (!word.empty()) throw UncacheableStep(fmt::format("read {}, which has {}", file, word));
  return list_unlisted_operands(text, file);
}

bool is_header_name(std::string_view name) {
  constexpr std::array<std::string_view, 7> kExtensions{".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl", ".inc"};
  return std::ranges::any_of(kExtensions, [&](std::string_view extension) { return name.ends_with(extension); });
}

}  // namespace

std::vector<StepInput> list_reported_inputs(const BuildStep& step, const Strings& dependencies,
                                            fs::file_time_type start_time) {
  std::set<std::string> option_directories = list_search_directories(step.command);
  std::erase_if(option_directories, [&](const std::string& name) { return is_file(locate_step_input(step, name)); });
  std::set<std::string> directories = option_directories;
  std::set<std::string> lookups;
  std::vector<StepInput> inputs;
  for (const std::string& file : std::set(dependencies.begin(), dependencies.end())) {
    inputs.push_back({StepInput::Kind::content, file});
    // A quoted #include searches the directory of the including file.
    const fs::path parent = fs::path(file).parent_path();
    if (!parent.empty()) directories.insert(parent.string());
    for (const std::string& operand : scan_reported_file(step, file, start_time)) {
      lookups.insert((parent / operand).string());
      for (const std::string& directory : option_directories) lookups.insert((fs::path(directory) / operand).string());
    }
  }
  for (const std::string& path : lookups) inputs.push_back({StepInput::Kind::lookup, path});
  for (const std::string& directory : directories) inputs.push_back({StepInput::Kind::search_directory, directory});
  return inputs;
}

std::set<std::string> list_input_components(const std::vector<StepInput>& inputs) {
  std::set<std::string> components;
  for (const StepInput& input : inputs) {
    if (input.kind != StepInput::Kind::content) continue;
    for (const std::string_view component : split(input.name, "/\\")) components.insert(to_lower_ascii(component));
  }
  return components;
}

std::string find_shadowing_entries(DiskState& disk, const fs::path& directory, const std::set<std::string>& components,
                                   int depth) {
  constexpr int kMaxDepth = 6;  // links may form a cycle
  std::string entries;
  for (const std::string& entry_name : disk.list_entry_names(directory)) {
    const std::string name = to_lower_ascii(entry_name);
    if (is_header_name(name)) {
      entries.append(name) += '/';
    } else if (components.contains(name) && depth < kMaxDepth) {
      entries +=
          fmt::format("{}({})", name, find_shadowing_entries(disk, directory / entry_name, components, depth + 1));
    }
  }
  return entries;
}

}  // namespace cudahost
