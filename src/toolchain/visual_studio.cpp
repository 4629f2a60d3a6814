#include "toolchain/visual_studio.hpp"

#include <algorithm>
#include <map>

#include "base/json.hpp"
#include "base/text_file.hpp"
#include "platform/files.hpp"

namespace cudahost {
namespace {

std::string format_product_name(const Version& version, const std::string& edition) {
  static const std::map<int, int> years{{10, 2010}, {11, 2012}, {12, 2013}, {14, 2015},
                                        {15, 2017}, {16, 2019}, {17, 2022}, {18, 2026}};
  const auto year = years.find(version[0]);
  return std::string(
      trim_whitespace(fmt::format("Visual Studio {} {}", year == years.end() ? version[0] : year->second, edition)));
}

std::optional<fs::path> get_first_path(const Paths& paths) {
  return paths.empty() ? std::nullopt : std::optional(paths.front());
}

VisualStudio read_vs_instance(const fs::path& root, const Version& version, const std::string& edition, bool preview) {
  VisualStudio vs_instance{format_product_name(version, edition), version, normalize_path(root), preview};
  for (const fs::path& tools : sort_newest_first(glob_paths(vs_instance.root, "VC/Tools/MSVC/*"))) {
    const auto msvc = find_owning_msvc(tools / "bin");
    if (msvc && (msvc->find_compiler() || msvc->find_compiler(Target::x86))) vs_instance.toolsets.push_back(*msvc);
  }
  std::ranges::stable_partition(vs_instance.toolsets, &Msvc::is_default);
  vs_instance.cpp_targets = sort_newest_first(glob_paths(vs_instance.root, "MSBuild/Microsoft/VC/v1*"));
  for (const fs::path& directory : glob_paths(vs_instance.root, "Common7/IDE/VC/VCTargets"))
    vs_instance.cpp_targets.push_back(directory);
  // The 32-bit MSBuild selects the x86-hosted cl.exe, which has less memory and disagrees with a -ccbin of Hostx64.
  const fs::path bin = vs_instance.root / "MSBuild" / (version[0] == 15 ? "15.0" : "Current") / "Bin";
  for (const fs::path& msbuild : {bin / "MSBuild.exe", bin / "amd64" / "MSBuild.exe"}) {
    if (is_file(msbuild)) vs_instance.msbuild = msbuild;
  }
  return vs_instance;
}

// The installer's own records, which vswhere reads too.
void add_recorded_vs_instances(const Machine& machine, std::vector<VisualStudio>& vs_instances) {
  Paths states =
      glob_paths(machine.get_directory("ProgramData"), "Microsoft/VisualStudio/Packages/_Instances/*/state.json");
  for (const char* key : {R"(Policies\Microsoft\VisualStudio\Setup)", R"(Microsoft\VisualStudio\Setup)"}) {
    for (const fs::path& state : glob_paths(machine.registry(key)["CachePath"], "_Instances/*/state.json")) {
      states.push_back(state);
    }
  }
  for (const fs::path& state : states) {
    const Json record = Json::parse(TextFile(read_file(state)).text(), nullptr, false);
    const auto text = [&](const char* pointer) {
      const Json::json_pointer field(pointer);
      return record.contains(field) && record[field].is_string() ? record[field].get<std::string>() : "";
    };
    if (!directory_exists(text("/installationPath"))) continue;
    const std::string product = text("/product/id");
    const std::string channel = text("/channelId") + text("/installationName");
    vs_instances.push_back(read_vs_instance(text("/installationPath"), Version::find_in(text("/installationVersion")),
                                            product.substr(product.rfind('.') + 1),
                                            channel.contains("Preview") || channel.contains("Insiders")));
  }
}

// Container images often delete the installer's records.
void add_vs_instances_in_default_directories(const Machine& machine, std::vector<VisualStudio>& vs_instances) {
  static const std::map<int, int> versions{{2017, 15}, {2019, 16}, {2022, 17}};
  for (const char* variable : {"ProgramFiles", "ProgramFiles(x86)"}) {
    for (const fs::path& tools :
         glob_paths(machine.get_directory(variable), "Microsoft Visual Studio/*/*/VC/Tools/MSVC")) {
      const fs::path root = normalize_path(tools / "../../..");
      const std::string edition = root.filename().string();
      const int number = Version::find_in(root.parent_path().filename().string())[0];
      vs_instances.push_back(read_vs_instance(root, {versions.contains(number) ? versions.at(number) : number}, edition,
                                              edition == "Preview" || edition == "Insiders"));
    }
  }
}

void add_old_vs_instances(const Machine& machine, std::vector<VisualStudio>& vs_instances) {
  RegistryValues side_by_side = machine.registry(R"(Microsoft\VisualStudio\SxS)");
  for (const int major : {14, 12, 11, 10}) {
    fs::path root = side_by_side[fmt::format(R"(VS7\{}.0)", major)];
    if (const fs::path vc = side_by_side[fmt::format(R"(VC7\{}.0)", major)]; !vc.empty()) root = vc / "..";
    if (const fs::path tools = machine.get_directory(fmt::format("VS{}0COMNTOOLS", major));
        root.empty() && !tools.empty()) {
      root = tools / "../..";
    }
    if (root.empty()) continue;
    VisualStudio vs_instance{format_product_name({major}, ""), {major, 0}, normalize_path(root)};
    const Msvc msvc{vs_instance.version, vs_instance.root / "VC", vs_instance.root, true};
    if (!msvc.find_compiler() && !msvc.find_compiler(Target::x86)) continue;
    vs_instance.toolsets = {msvc};
    const fs::path programs = machine.get_directory("ProgramFiles(x86)");
    vs_instance.cpp_targets =
        glob_paths(programs, "MSBuild/Microsoft.Cpp/v4.0" + (major == 10 ? "" : fmt::format("/V{}0", major)));
    vs_instance.msbuild = get_first_path(
        major >= 12 ? glob_paths(programs, fmt::format("MSBuild/{}.0/Bin/MSBuild.exe", major))
                    : glob_paths(machine.get_directory("SystemRoot"), "Microsoft.NET/Framework/v4.0*/MSBuild.exe"));
    vs_instances.push_back(vs_instance);
  }
}

}  // namespace

std::vector<VisualStudio> find_visual_vs_instances(const Machine& machine) {
  if (!machine.windows) return {};
  std::vector<VisualStudio> found;
  add_recorded_vs_instances(machine, found);
  add_vs_instances_in_default_directories(machine, found);
  add_old_vs_instances(machine, found);

  std::vector<VisualStudio> vs_instances;
  for (const VisualStudio& vs_instance : found) {
    const auto same = [&](const VisualStudio& other) { return is_same_path(other.root, vs_instance.root); };
    if (std::ranges::none_of(vs_instances, same)) vs_instances.push_back(vs_instance);
  }
  std::ranges::stable_sort(vs_instances, std::greater(), [](const VisualStudio& vs_instance) {
    return std::pair(!vs_instance.preview, vs_instance.version);
  });
  return vs_instances;
}

}  // namespace cudahost
