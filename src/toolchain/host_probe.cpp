#include "toolchain/host_probe.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>

#include "base/error.hpp"
#include "platform/file_writing.hpp"
#include "platform/files.hpp"
#include "platform/process.hpp"
#include "toolchain/probe_dependencies.hpp"

namespace cudahost {
namespace {

constexpr std::array<std::string_view, 16> kIdentifyingMacroPrefixes{
    "__GNUC",  "__clang_m", "__clang_p", "__clang__", "__INTEL", "__IC",      "__NVCOMPILER", "__PGIC",
    "__linux", "__LP64__",  "__x86_64",  "__aarch64", "_WIN",    "__powerpc", "__LITTLE_END", "__GRCO"};

// What the repairs on Linux depend on.
constexpr std::array<std::string_view, 7> kLinuxMacros{
    "__GLIBC__",   "__GLIBC_MINOR__", "_GLIBCXX_RELEASE",         "__GLIBCXX__",
    "__cplusplus", "__BFLT16_DIG__",  "__cpp_structured_bindings"};

// Unlike a failed #include, #error lets a compiler that lacks its library print its macros.
constexpr std::string_view kLibraryHeaders = R"(#ifdef __has_include
#if __has_include(<cstddef>)
#include <cstddef>
#else
#error the headers of the C++ standard library are not on its include path
#endif
#if __has_include(<features.h>)
#include <features.h>
#endif
#endif
)";

std::string capture_compiler_output(const Machine& machine, const fs::path& program, const Strings& arguments) {
  // These hold options for cl.exe, which clang-cl reads too and may reject.
  Environment environment = machine.environment;
  for (const char* name : {"CL", "_CL_"}) environment.set(name, "");
  try {
    return capture_output({program, arguments, environment}, {.timeout = std::chrono::seconds(30)}).output;
  } catch (const Error&) {
    return "";
  }
}

std::string select_identifying_macros(std::string_view output, std::span<const std::string_view> extra_names = {}) {
  std::string definitions;
  for (const std::string_view line : split_lines(output)) {
    const std::string_view name = extract_between(line, "#define ", " ");
    const auto is_prefix_of_name = [&](std::string_view prefix) { return name.starts_with(prefix); };
    if ((std::ranges::any_of(kIdentifyingMacroPrefixes, is_prefix_of_name) && !name.contains('(')) ||
        std::ranges::contains(extra_names, name)) {
      definitions.append(line) += '\n';
    }
  }
  return definitions;
}

// icl prints its banner when given no arguments, but needs a licence and its environment to start at all.
// Its directory names the release too, as in "Composer XE 2015".
Version parse_classic_intel_version(const Machine& machine, const fs::path& program) {
  Version version =
      Version::find_in(extract_between(capture_compiler_output(machine, program, {}), "Version ", "Build"));
  for (fs::path directory = program; version.empty() && directory.has_relative_path();
       directory = directory.parent_path()) {
    const std::string name = directory.filename().string();
    const int year = Version::find_in(name)[0];
    if (year >= 2013 && year <= 2019) version = {year - 2000 + (name.contains("SP1") ? 1 : 0), 0};
  }
  return version;
}

// With -H the compiler prints each header that it reads, after one dot for each level.
Paths find_library_files(std::string_view output) {
  Paths files;
  for (const std::string_view line : split_lines(output)) {
    if (!line.starts_with('.') || !line.contains(" /")) continue;
    const fs::path header = resolve_path(line.substr(line.find(' ') + 1));
    if (header.filename() == "features.h") files.push_back(header);
    if (header.filename() != "c++config.h") continue;
    files.push_back(header);
    // clang takes the newest libstdc++, so one that is installed beside this one matters too.
    for (fs::path directory = header; directory.has_relative_path(); directory = directory.parent_path()) {
      if (directory.filename() == "c++") files.push_back(directory);
    }
  }
  return files;
}

struct MacroQuery {
  ProbeResult result;
  std::string error;  // empty if the compiler succeeded
};

std::string describe_probe_failure(const ProcessResult& process_result) {
  if (process_result.timed_out) return "it exceeded the timeout of 30 s";
  for (const std::string_view line : split_lines(process_result.errors)) {
    if (const size_t start = line.find("error: "); start != std::string_view::npos)
      return replace_all(line.substr(start + std::string_view("error: ").size()), "#error ", "");
  }
  return fmt::format("exit status {}", process_result.status);
}

MacroQuery query_macros(const Machine& machine, const fs::path& program, Strings arguments) {
  const TemporaryDirectory directory;
  const fs::path source = directory.path() / "libraries.cpp";
  write_file(source, kLibraryHeaders);
  append(arguments, {"-x", "c++", "-dM", "-E", "-H", source.string()});
  try {
    const ProcessResult process_result = capture_output({program, arguments, machine.environment},
                                                        {.errors_apart = true, .timeout = std::chrono::seconds(30)});
    return {{select_identifying_macros(process_result.output, kLinuxMacros), find_library_files(process_result.errors)},
            process_result.status == 0 ? "" : describe_probe_failure(process_result)};
  } catch (const Error& error) {
    return {{}, error.what()};
  }
}

// icpx looks for libstdc++ in the prefix of the g++ on PATH, and finds none when that is a script in /usr/local.
constexpr const char* kSystemToolchainFlag = "--gcc-toolchain=/usr";

// The text starts with kSystemToolchainFlag if the compiler needs it.
MacroQuery probe_gnu_compiler(const Machine& machine, const fs::path& program) {
  MacroQuery plain = query_macros(machine, program, {});
  if (plain.error.empty() || !plain.result.text.contains("__INTEL_LLVM_COMPILER")) return plain;
  MacroQuery with_flag = query_macros(machine, program, {kSystemToolchainFlag});
  if (!with_flag.error.empty()) return plain;
  with_flag.result.text.insert(0, std::string(kSystemToolchainFlag) + '\n');
  return with_flag;
}

std::string probe_windows_compiler(const Machine& machine, const fs::path& program) {
  if (equals_ignoring_case(program.stem().string(), "icl")) {
    const Version version = parse_classic_intel_version(machine, program);
    return version.empty() ? "" : "icl " + version.text();
  }
  return select_identifying_macros(
      capture_compiler_output(machine, program, {"/nologo", "/E", "-Xclang", "-dM", "/Tp", "NUL"}));
}

}  // namespace

std::optional<Host> parse_host_macros(std::string_view definitions) {
  Host host;
  for (const std::string_view line : split_lines(definitions)) {
    const auto tokens = split(line, " ");
    if (tokens.size() > 2) host.macros.emplace(tokens[1], std::strtoll(std::string(tokens[2]).c_str(), nullptr, 0));
  }
  const auto is_defined = [&](const char* name) { return host.macros.contains(name); };
  const auto get_value = [&](const char* name) { return static_cast<int>(get_macro_value(host.macros, name)); };
  const auto make_host = [&](HostKind kind, const Version& version) {
    host.kind = kind;
    host.version = version;
    return host;
  };
  const bool is_cl_driver = is_defined("_WIN32") && !is_defined("__GNUC__");
  if (const int number = get_value("__INTEL_LLVM_COMPILER"); number != 0) {
    // 20250302 is 2025.3.2; up to 2021.3 there were six digits.
    const int full = number < 1000000 ? number * 100 : number;
    return make_host(is_cl_driver ? HostKind::icx_cl : HostKind::icpx, {full / 10000, full / 100 % 100, full % 100});
  }
  if (is_defined("__NVCOMPILER"))
    return make_host(HostKind::nvhpc, {get_value("__NVCOMPILER_MAJOR__"), get_value("__NVCOMPILER_MINOR__")});
  if (const int number = get_value("__ICC"); number != 0) {
    return make_host(HostKind::icpc, number > 2020 ? Version{number, get_value("__INTEL_COMPILER_UPDATE")}
                                                   : Version{number / 100, number % 100 / 10});
  }
  if (is_defined("__clang__")) {
    return make_host(is_cl_driver ? HostKind::clang_cl : HostKind::clang,
                     {get_value("__clang_major__"), get_value("__clang_minor__"), get_value("__clang_patchlevel__")});
  }
  if (!is_defined("__GNUC__")) return std::nullopt;
  return make_host(HostKind::gcc,
                   {get_value("__GNUC__"), get_value("__GNUC_MINOR__"), get_value("__GNUC_PATCHLEVEL__")});
}

std::expected<Host, std::string> probe_host(const Machine& machine, const fs::path& program, ProbeCache& cache) {
  if (machine.windows && equals_ignoring_case(program.filename().string(), "cl.exe")) {
    if (const auto msvc = find_owning_msvc(program)) return make_msvc_host(*msvc);
    return std::unexpected("");
  }
  if (!machine.is_trusted(program)) return std::unexpected("ordinary users can write to it, so it was not run");
  Paths inputs{program};
  // Intel's compilers take their C++ library from these.
  for (const std::string& name : machine.windows ? Strings() : Strings{"gcc", "g++"}) {
    inputs.push_back(machine.environment.find_program(name).value_or(""));
  }
  std::string error;
  const std::string probe_output = get_or_compute_with_dependencies(cache, "host", inputs, [&] {
    if (machine.windows) return ProbeResult{probe_windows_compiler(machine, program)};
    const MacroQuery query = probe_gnu_compiler(machine, program);
    error = query.error;
    // An empty result is not cached, so installing the missing part takes effect at once.
    return error.empty() ? query.result : ProbeResult{};
  });
  if (!error.empty()) return std::unexpected(error);
  std::optional<Host> host = probe_output.starts_with("icl ") ? Host{HostKind::icl, Version::find_in(probe_output)}
                                                              : parse_host_macros(probe_output);
  // MinGW is no host on either system.
  if (!host || is_for_windows(host->kind) != machine.windows || (!machine.windows && host->macros.contains("_WIN32"))) {
    return std::unexpected("");
  }
  host->compiler = program;
  if (probe_output.starts_with(kSystemToolchainFlag)) host->driver_flags = {kSystemToolchainFlag};
  return *host;
}

}  // namespace cudahost
