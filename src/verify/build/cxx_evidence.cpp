#include "verify/build/cxx_evidence.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/quoting.hpp"
#include "launch/cxx_compiler.hpp"
#include "platform/file_writing.hpp"
#include "platform/files.hpp"
#include "verify/find/source_file.hpp"

namespace cudahost {
namespace {

// Such as g++, clang-19 and x86_64-linux-gnu-gcc-12.
bool is_compiler_driver(const fs::path& program) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"cc", "c++", "gcc", "g++", "clang", "clang++", "icx", "icpx", "icc", "icpc", "nvc", "nvc++"});
  const std::string name = program.filename().string();
  return std::ranges::any_of(split(name, "-"), [&](auto part) { return std::ranges::contains(kNames, part); });
}

// The first source that each compiler gets. Only a launcher may precede the compiler, since nvcc's -ccbin names one
// too.
std::map<std::string, fs::path> find_compiler_commands(const TreeBuildSettings& settings, std::string_view commands) {
  std::map<std::string, fs::path> sources_by_compiler;
  const std::string text = replace_all(commands, "\\\n", " ");
  for (const std::string_view command : split(text, "\n;&|")) {
    const Strings words = split_windows_arguments(command);
    const auto program = std::ranges::find_if(
        words, [](const std::string& word) { return !word.ends_with("ccache") && !word.contains('='); });
    if (program == words.end() || !is_compiler_driver(*program)) continue;
    if (std::ranges::any_of(words, [](const auto& word) { return word == "-M" || word == "-MM" || word == "-E"; }))
      continue;
    const Paths sources = select_host_cxx_sources(settings, {program + 1, words.end()});
    if (!sources.empty()) sources_by_compiler.emplace(*program, sources.front());
  }
  return sources_by_compiler;
}

}  // namespace

Paths select_host_cxx_sources(const TreeBuildSettings& settings, Paths files) {
  const Toolchain& toolchain = settings.invocation.toolchain;
  if (!toolchain.also_cxx) return {};
  const bool has_c_driver = find_c_driver(toolchain.host).has_value();
  std::erase_if(files, [&](const fs::path& file) {
    return !is_source(file) || is_cuda_source(file) || (file.extension() == ".c" && !has_c_driver);
  });
  return files;
}

BuiltObjects read_cxx_objects(const Paths& files, const Paths& sources) {
  std::map<fs::path, fs::path> sources_by_object_stem;
  for (const fs::path& source : sources) {
    for (const fs::path& stem : {source.stem(), source.filename()}) sources_by_object_stem.emplace(stem, source);
  }
  BuiltObjects objects;
  for (const fs::path& file : files) {
    const auto source = sources_by_object_stem.find(file.stem());
    if (source == sources_by_object_stem.end() || (file.extension() != ".o" && file.extension() != ".obj")) continue;
    objects.push_back({source->second.filename().string(), describe_object_file(read_object_file(ByteRange(file)))});
  }
  return objects;
}

BuiltObjects probe_cxx_compilers(const TreeBuildSettings& settings, std::string_view commands,
                                 const fs::path& directory) {
  const Environment& environment = settings.environment;
  BuiltObjects objects;
  for (const auto& [compiler, source] : find_compiler_commands(settings, commands)) {
    const auto program = is_program(compiler) ? std::optional<fs::path>(compiler) : environment.find_program(compiler);
    if (!program || compiler == environment.get("CXX") || compiler == environment.get("CC")) continue;
    const TemporaryDirectory work_directory(directory);
    const fs::path object = work_directory.path() / "probe.o";
    write_file(work_directory.path() / "probe.c", "int probe;\n");
    std::ignore = run_command({*program, {"-c", "probe.c", "-o", "probe.o"}, environment, work_directory.path()}, {});
    if (is_file(object))
      objects.push_back({source.filename().string(), describe_object_file(read_object_file(ByteRange(object)))});
  }
  return objects;
}

}  // namespace cudahost
