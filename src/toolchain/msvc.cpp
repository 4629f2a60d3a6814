#include "toolchain/msvc.hpp"

#include <algorithm>

#include "base/text_file.hpp"
#include "platform/files.hpp"

namespace cudahost {
namespace {

const char* to_string(Target target) { return target == Target::x64 ? "x64" : "x86"; }

Paths filter_existing(Paths directories) {
  std::erase_if(directories, std::not_fn(directory_exists));
  for (fs::path& directory : directories) directory = normalize_path(directory);
  return directories;
}

bool is_default_toolset(const fs::path& vs_instance, const Version& version) {
  const fs::path file = vs_instance / "VC" / "Auxiliary" / "Build" / "Microsoft.VCToolsVersion.default.txt";
  return Version::find_in(TextFile(read_file_if_present(file).value_or("")).text()) == version;
}

bool has_part(const fs::path& directory, std::initializer_list<std::string_view> parts) {
  const std::string text = to_lower_ascii(directory.generic_string()) + '/';
  return std::ranges::any_of(parts, [&](std::string_view part) { return text.contains(part); });
}

bool is_toolset_directory(const fs::path& directory) {
  return has_part(directory, {"/vc/tools/msvc/", "/vc/bin/", "/vc/include/", "/vc/lib/", "/vc/atlmfc/"});
}

bool is_sdk_directory(const fs::path& directory) {
  return has_part(directory, {"/windows kits/", "/microsoft sdks/windows/", "/ucrt/"});
}

void enter_list(Environment& environment, const std::string& name, const Paths& toolset, const Paths& sdk) {
  Paths directories = environment.get_directories(name);
  // The toolset keeps its position in the list: a project's own directories may come before it on purpose.
  const auto position = std::ranges::find_if(directories, is_toolset_directory);
  const auto index = position == directories.end() || name == "PATH" ? 0 : position - directories.begin();
  std::erase_if(directories, is_toolset_directory);
  // The SDK's installer puts its profiler on PATH, so there an SDK directory proves nothing.
  const bool has_sdk = name != "PATH" && std::ranges::any_of(directories, is_sdk_directory);
  for (const fs::path& directory : sdk) {
    if (!has_sdk && !std::ranges::contains(directories, directory)) directories.push_back(directory);
  }
  directories.insert(directories.begin() + index, toolset.begin(), toolset.end());
  environment.set_directories(name, directories);
}

BuildDirectories find_windows_10_sdk(const fs::path& root, const char* target) {
  const Paths complete = sort_newest_first(glob_paths(root, "Include/10.*/ucrt"));
  if (complete.empty()) return {};
  const fs::path include = complete.front().parent_path();
  const fs::path library = root / "Lib" / include.filename();
  return {
      filter_existing({root / "bin" / include.filename() / "x64", root / "bin" / "x64"}),
      filter_existing({include / "ucrt", include / "um", include / "shared", include / "winrt", include / "cppwinrt"}),
      filter_existing({library / "ucrt" / target, library / "um" / target})};
}

}  // namespace

int Msvc::get_msc_ver() const { return version[0] >= 14 ? 1900 + version[1] : 600 + (version[0] * 100); }

std::string Msvc::get_toolset_name() const {
  // MSVC 14.4x stayed with v143.
  return fmt::format("v{}{}", version[0], version[1] / 10 == 4 ? 3 : version[1] / 10);
}

std::optional<fs::path> Msvc::find_compiler(Target target) const {
  const Paths side_by_side{fs::path("Hostx64") / to_string(target), fs::path("Hostx86") / to_string(target)};
  const Paths old = target == Target::x64 ? Paths{"amd64", "x86_amd64"} : Paths{"", "amd64_x86"};
  for (const fs::path& directory : has_old_layout() ? old : side_by_side) {
    if (fs::path program = tools / "bin" / directory / "cl.exe"; is_file(program)) return program;
  }
  return std::nullopt;
}

std::optional<Msvc> find_owning_msvc(const fs::path& compiler) {
  fs::path bin = normalize_path(compiler);
  while (bin.has_relative_path() && !equals_ignoring_case(bin.filename().string(), "bin")) bin = bin.parent_path();
  const fs::path tools = bin.parent_path();
  // A shim's directory has the same shape, and no headers.
  if (!directory_exists(tools / "include")) return std::nullopt;
  if (const auto version = Version::parse(tools.filename().string())) {
    const fs::path vs_instance = normalize_path(tools / "../../../..");
    return Msvc{*version, tools, vs_instance, is_default_toolset(vs_instance, *version)};
  }
  const auto header = read_file_if_present(tools / "include" / "crtversion.h");
  const Version version = Version::find_in(header ? extract_between(*header, "define _VC_CRT_MAJOR_VERSION", "\n")
                                                  : tools.parent_path().filename().string());
  if (version.empty()) return std::nullopt;
  return Msvc{{version[0], 0}, tools, tools.parent_path(), true};
}

BuildDirectories get_msvc_directories(const Msvc& msvc, Target target) {
  const auto compiler = msvc.find_compiler(target);
  if (!compiler) return {};
  const fs::path bin = compiler->parent_path();
  const fs::path& tools = msvc.tools;
  const Paths includes = filter_existing({tools / "include", tools / "atlmfc" / "include"});
  // A cross compiler loads DLLs from the directory of its host's own compiler.
  if (msvc.has_old_layout()) {
    const char* library = target == Target::x64 ? "amd64" : "";
    const fs::path native = tools / "bin" / (bin.filename().string().starts_with("amd64") ? "amd64" : "");
    return {filter_existing({bin, native, msvc.vs_instance / "Common7" / "IDE"}), includes,
            filter_existing({tools / "lib" / library, tools / "atlmfc" / "lib" / library})};
  }
  const fs::path native = bin.parent_path() / (bin.parent_path().filename() == "Hostx86" ? "x86" : "x64");
  return {filter_existing(bin == native ? Paths{bin} : Paths{bin, native}), includes,
          filter_existing({tools / "lib" / to_string(target), tools / "atlmfc" / "lib" / to_string(target)})};
}

BuildDirectories find_sdk_directories(const Machine& machine, const Msvc& msvc, Target target) {
  // The two registry views can differ, and Microsoft's own scripts read the 32-bit one first.
  RegistryValues roots = machine.registry(R"(WOW6432Node\Microsoft\Windows Kits\Installed Roots)");
  roots.merge(machine.registry(R"(Microsoft\Windows Kits\Installed Roots)"));
  if (msvc.version[0] >= 14) return find_windows_10_sdk(roots["KitsRoot10"], to_string(target));
  if (msvc.version[0] == 10) {
    const fs::path root = machine.registry(R"(Microsoft\Microsoft SDKs\Windows\v7.0A)")["InstallationFolder"];
    return {glob_paths(root, "Bin"), glob_paths(root, "Include"),
            glob_paths(root, target == Target::x64 ? "Lib/x64" : "Lib")};
  }
  const fs::path root = roots[msvc.version[0] == 12 ? "KitsRoot81" : "KitsRoot"];
  return {glob_paths(root, "bin/x64"), glob_paths(root, "Include/*"),
          glob_paths(root, std::string("Lib/win*/um/") + to_string(target))};
}

void enter_msvc(Environment& environment, const BuildDirectories& msvc, const BuildDirectories& sdk) {
  enter_list(environment, "PATH", msvc.programs, sdk.programs);
  enter_list(environment, "INCLUDE", msvc.includes, sdk.includes);
  enter_list(environment, "LIB", msvc.libraries, sdk.libraries);
}

std::optional<Msvc> find_active_msvc(const Environment& environment) {
  if (environment.get("INCLUDE").empty()) return std::nullopt;
  for (const fs::path& directory : environment.get_directories("PATH")) {
    if (!is_toolset_directory(directory) || !is_file(directory / "cl.exe")) continue;
    if (auto msvc = find_owning_msvc(directory / "cl.exe")) return msvc;
  }
  return std::nullopt;
}

}  // namespace cudahost
