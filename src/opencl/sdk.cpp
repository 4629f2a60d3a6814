#include "opencl/sdk.hpp"

#include <algorithm>

#include "binary/archive.hpp"
#include "platform/files.hpp"

namespace cudahost {
namespace {

Paths find_library_files(const Machine& machine, const fs::path& root) {
  SearchLocation found;
  if (!machine.windows) {
    // A wheel has only the numbered name.
    for (const char* name : {"/libOpenCL.so", "/libOpenCL.so.1"}) {
      for (const std::string directory :
           {"lib64", "lib", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu", "targets/*/lib"}) {
        found.add(glob_paths(root, directory + name));
      }
    }
    return found.paths;
  }
  for (const char* pattern : {"lib*/*/*", "lib*/*"}) found.add(glob_paths(root, pattern));
  std::erase_if(found.paths,
                [](const fs::path& file) { return to_lower_ascii(file.filename().string()) != "opencl.lib"; });
  return found.paths;
}

SearchLocations get_opencl_locations(Inventory& inventory) {
  const Machine& machine = inventory.machine();
  SearchLocations locations;
  for (const Toolkit& toolkit : inventory.get_toolkits())
    locations.push_back({"CUDA " + toolkit.version.text(), {toolkit.root}, toolkit.is_active});
  SearchLocation khronos{"Khronos' SDK", {machine.get_directory("OpenCL_ROOT"), machine.get_directory("OPENCL_SDK")}};
  SearchLocation intel{"Intel's SDK", {machine.get_directory("INTELOCLSDKROOT")}};
  SearchLocation amd{
      "AMD's SDK",
      {machine.get_directory("OCL_ROOT"), machine.get_directory("AMDAPPSDKROOT"), machine.get_directory("ROCM_PATH")}};
  intel.add(sort_newest_first(glob_paths(machine.get_directory("ONEAPI_ROOT"), "compiler/2*")));
  if (machine.windows) {
    khronos.add(glob_paths(machine.get_directory("ProgramFiles"), "OpenCL-SDK*"))
        .add(glob_paths(machine.get_directory("VCPKG_ROOT"), "installed/*"));
    intel.add(sort_newest_first(glob_paths(machine.get_directory("ProgramFiles(x86)"), "Intel/oneAPI/compiler/2*")));
  } else {
    locations.push_back({"the distribution's packages", {machine.root / "usr", machine.root / "usr/local"}});
    intel.add(sort_newest_first(glob_paths(machine.root, "opt/intel/oneapi/compiler/2*")));
    amd.add(glob_paths(machine.root, "opt/rocm"));
  }
  locations.insert(locations.end(), {khronos, intel, amd});
  for (SearchLocation conda : {find_active_conda_environment(machine), find_inactive_conda_environments(machine)}) {
    for (fs::path& prefix : conda.paths) prefix = machine.windows ? prefix / "Library" : prefix;
    locations.push_back(std::move(conda));
  }
  std::ranges::stable_partition(locations, &SearchLocation::is_active);
  return locations;
}

}  // namespace

OpenClSdk read_opencl_sdk(const Machine& machine, const fs::path& root) {
  OpenClSdk sdk;
  for (const std::string directory : {"include", "targets/*/include", "include/sycl"}) {
    for (const fs::path& header : glob_paths(root, directory + "/CL/cl.h")) {
      if (sdk.include.empty()) sdk.include = normalize_path(header.parent_path().parent_path());
    }
  }
  for (const fs::path& file : find_library_files(machine, root)) {
    const auto target = is_file(file) ? read_library_target(file) : std::nullopt;
    fs::path& library = target == Target::x64 ? sdk.library : sdk.x86_library;
    if (target && library.empty()) library = normalize_path(file);
  }
  return sdk;
}

std::vector<OpenClSdk> find_opencl_sdks(Inventory& inventory, const fs::path& preferred) {
  SearchLocations locations = get_opencl_locations(inventory);
  locations.insert(locations.begin(), {preferred.string(), {preferred}});
  std::vector<OpenClSdk> sdks;
  const auto get_identity = [](const OpenClSdk& sdk) {
    return fmt::format("{}\n{}", sdk.include.empty() ? "" : resolve_path(sdk.include / "CL" / "cl.h"),
                       sdk.library.empty() ? "" : resolve_path(sdk.library));
  };
  for (const SearchLocation& location : locations) {
    for (const fs::path& root : location.paths) {
      OpenClSdk sdk = read_opencl_sdk(inventory.machine(), root);
      sdk.discovery_source = location.name;
      sdk.is_active = location.is_active;
      const bool has_any_part = !sdk.include.empty() || !sdk.library.empty() || !sdk.x86_library.empty();
      if (has_any_part && !std::ranges::contains(sdks, get_identity(sdk), get_identity)) sdks.push_back(sdk);
    }
  }
  return sdks;
}

OpenClSdk select_opencl_sdk(Inventory& inventory, const fs::path& preferred) {
  std::vector<OpenClSdk> sdks = find_opencl_sdks(inventory, preferred);
  std::erase_if(sdks, std::not_fn(&OpenClSdk::is_active));
  std::ranges::stable_partition(sdks, &OpenClSdk::is_usable);
  OpenClSdk selected = sdks.empty() ? OpenClSdk() : sdks.front();
  for (const OpenClSdk& other : sdks) {
    for (const auto part : {&OpenClSdk::include, &OpenClSdk::library, &OpenClSdk::x86_library}) {
      if ((selected.*part).empty()) selected.*part = other.*part;
    }
  }
  return selected;
}

OpenClSdk get_copied_sdk(const fs::path& directory, const OpenClSdk& sdk, const Machine& machine) {
  if (!machine.windows) return {directory / "include", directory / "lib" / "libOpenCL.so"};
  return {directory / "include", directory / "lib" / "x64" / "OpenCL.lib",
          sdk.x86_library.empty() ? "" : directory / "lib" / "Win32" / "OpenCL.lib"};
}

std::map<fs::path, std::string> read_sdk_files(const OpenClSdk& sdk, const Machine& machine) {
  const OpenClSdk copy = get_copied_sdk("", sdk, machine);
  std::map<fs::path, std::string> files{{copy.library, read_file(sdk.library)}};
  if (!copy.x86_library.empty()) files[copy.x86_library] = read_file(sdk.x86_library);
  for (const fs::path& header : list_directory(sdk.include / "CL")) {
    if (is_file(header)) files[copy.include / "CL" / header.filename()] = read_file(header);
  }
  return files;
}

std::string describe_missing_part(const OpenClSdk& sdk, const Machine& machine) {
  if (sdk.is_usable()) return "";
  const char* library = machine.windows ? "64-bit OpenCL.lib" : "libOpenCL.so";
  const char* package = sdk.include.empty() ? "opencl-headers" : "ocl-icd-opencl-dev";
  return fmt::format("no CUDA toolkit or OpenCL SDK here has {}: {}", sdk.include.empty() ? "CL/cl.h" : library,
                     machine.windows ? "install one, or set OpenCL_ROOT to Khronos' SDK"
                                     : fmt::format("install the package {}", package));
}

}  // namespace cudahost
