#include "shim/gnu/cxx_library.hpp"

#include <algorithm>
#include <array>
#include <iterator>

#include "base/error.hpp"
#include "platform/file_writing.hpp"
#include "platform/files.hpp"
#include "platform/process.hpp"
#include "shim/text/tokens.hpp"

namespace cudahost {
namespace {

ProcessResult preprocess_probe(const Host& host, const Environment& environment, Strings options,
                               std::string_view code) {
  const TemporaryDirectory directory;
  write_file(directory.path() / "probe.cpp", code);
  append(options, host.driver_flags);
  append(options, {"-E", "-P", (directory.path() / "probe.cpp").string()});
  const Command command{host.compiler, options, environment};
  ProcessResult process_result = capture_output(command, {.errors_apart = true, .timeout = std::chrono::seconds(60)});
  if (process_result.status != 0) {
    throw_input_error("{} cannot preprocess a file (exit status {}): check that it compiles C++ without nvcc",
                      host.compiler, process_result.status);
  }
  return process_result;
}

// -v lists the directories that #include searches, one a line after a space.
Paths get_header_directories(const Host& host, const Environment& environment) {
  const std::string report = preprocess_probe(host, environment, {"-v"}, "").errors;
  Paths directories;
  for (const std::string_view line : split_lines(report)) {
    if (line.starts_with(" /") && line.contains("/c++") && directory_exists(line.substr(1))) {
      directories.push_back(normalize_path(resolve_path(line.substr(1))));
    }
  }
  return directories;
}

Paths list_files_recursively(const fs::path& directory, const Paths& excluded_directories) {
  Paths files;
  for (const fs::path& child : list_directory(directory)) {
    if (is_file(child)) {
      files.push_back(child);
    } else if (!std::ranges::contains(excluded_directories, child) && !fs::is_symlink(child)) {
      std::ranges::move(list_files_recursively(child, excluded_directories), std::back_inserter(files));
    }
  }
  return files;
}

// libcu++'s headers include each other by relative paths, which bypass wrappers, so its public headers are wrapped.
Strings find_libcudacxx_entry_headers(const fs::path& include) {
  Strings entries;
  for (const char* pattern : {"cuda/*", "cuda/std/*", "cuda/std/detail/__config"}) {
    for (const fs::path& file : glob_paths(include, pattern)) {
      if (is_file(file)) entries.push_back(file.lexically_relative(include).generic_string());
    }
  }
  return entries;
}

// The suffix of each macro that tests for a builtin, and the prefix that the macro adds to its argument.
constexpr std::array<std::pair<std::string_view, const char*>, 4> kBuiltinTests{
    {{"has_builtin", ""}, {"HAS_BUILTIN", ""}, {"USE_BUILTIN_TRAIT", ""}, {"check_builtin", "__"}}};

bool is_reserved_name(std::string_view name) {
  return name.size() > 2 && name.starts_with("__") && std::ranges::all_of(name, is_identifier_character);
}

}  // namespace

CxxLibrary::CxxLibrary(const Toolchain& toolchain, const Environment& environment)
    : cuda_include_(toolchain.toolkit.include) {
  const Paths directories = get_header_directories(toolchain.host, environment);
  if (directories.empty()) {
    throw_input_error(
        "`{} -v` names no directory of C++ headers, so they cannot be checked against the toolkit: name another host",
        toolchain.host.compiler);
  }
  for (const fs::path& directory : directories) {
    for (const fs::path& file : list_files_recursively(directory, directories)) {
      headers_.emplace(file.lexically_relative(directory).generic_string(), Header{file, read_file(file)});
      if (file.filename() == "c++config.h") identifying_files_.push_back(file);
    }
  }
}

std::map<std::string, std::set<std::string>> CxxLibrary::find_tested_builtins() const {
  std::map<std::string, std::set<std::string>> builtins;
  for (const auto& [name, header] : headers_) {
    for (const std::string& builtin : find_builtins_tested_in(header.text)) builtins[builtin].insert(name);
  }
  const Strings entries = find_libcudacxx_entry_headers(cuda_include_);
  for (const fs::path& file : list_files_recursively(cuda_include_ / "cuda/std/detail/libcxx/include", {})) {
    for (const std::string& builtin : find_builtins_tested_in(read_file(file)))
      builtins[builtin].insert(entries.begin(), entries.end());
  }
  return builtins;
}

Strings find_builtins_tested_in(std::string_view header) {
  Strings names;
  for (const auto& [test, prefix] : kBuiltinTests) {
    for (size_t position = header.find(test); position != std::string_view::npos;
         position = header.find(test, position + 1)) {
      const std::string_view rest = trim_whitespace(header.substr(position + test.size(), 100));
      const std::string name = prefix + std::string(trim_whitespace(extract_between(rest, "(", ")")));
      if (rest.starts_with('(') && is_reserved_name(name)) names.push_back(name);
    }
  }
  return names;
}

Strings filter_host_builtins(const Strings& builtins, const Host& host, const Environment& environment) {
  std::string code = "#ifdef __has_builtin\n";
  for (const std::string& name : builtins) code += fmt::format("#if __has_builtin({0})\n{0}\n#endif\n", name);
  const std::string output = preprocess_probe(host, environment, {}, code + "#endif\n").output;
  const auto names = split(output, " \r\n");
  return {names.begin(), names.end()};
}

}  // namespace cudahost
