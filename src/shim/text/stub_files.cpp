#include "shim/text/stub_files.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "platform/files.hpp"

namespace cudahost {
namespace {

constexpr std::string_view kArchitecturePrefix = "compute_";

// compute_90a for main.compute_90a.cudafe1.stub.c; empty if `file` has another form.
std::string parse_stub_architecture(const fs::path& file) {
  std::string name = file.filename().string();
  if (!name.ends_with(kStubFileSuffix)) return {};
  name.resize(name.size() - kStubFileSuffix.size());
  const size_t dot = name.rfind('.');
  return dot != std::string::npos && name.substr(dot + 1).starts_with(kArchitecturePrefix) ? name.substr(dot + 1) : "";
}

// Excludes a file that an earlier compile has left under --keep. nvcc lists the architectures from CUDA 11.5.
bool is_compiled_architecture(std::string_view architecture, const Strings& host_arguments) {
  constexpr std::string_view kOption = "-D__CUDA_ARCH_LIST__=";
  const auto option =
      std::ranges::find_if(host_arguments, [&](const std::string& argument) { return argument.starts_with(kOption); });
  if (option == host_arguments.end()) return true;
  architecture.remove_prefix(kArchitecturePrefix.size());
  const std::string value = std::string(architecture.substr(0, architecture.find_first_not_of("0123456789"))) + '0';
  return std::ranges::contains(split(std::string_view(*option).substr(kOption.size()), ","), value);
}

// The stubs of all the architectures of one source file include the same fat binary.
std::string_view find_fat_binary_include(std::string_view stubs) {
  const size_t end = stubs.find(".fatbin.c\"");
  if (end == std::string_view::npos) return {};
  const size_t start = stubs.rfind('\n', end) + 1;
  return stubs.substr(start, end - start);
}

}  // namespace

std::string_view find_stub_file_name(std::string_view generated) {
  constexpr std::string_view kInclude = "\n#include \"";
  const size_t offset = generated.rfind(kInclude);
  const std::string_view name = extract_between(generated.substr(std::min(offset, generated.size())), kInclude, "\"");
  if (!name.ends_with(kStubFileSuffix)) {
    throw_error(ExitCode::check_failed,
                "cannot check the layout of kernel parameters: nvcc's front end included no launch stubs");
  }
  return name;
}

DeviceOutput read_device_output(const fs::path& stub_file) {
  const std::string path = stub_file.string();
  return {read_file(stub_file), read_file_if_present(path.substr(0, path.size() - kStubFileSuffix.size()) + ".ptx"),
          parse_stub_architecture(stub_file)};
}

std::vector<fs::path> find_other_stub_files(const fs::path& stub_file, std::string_view stubs,
                                            const Strings& host_arguments) {
  constexpr size_t kHeaderSize = 8192;
  const std::string_view include = find_fat_binary_include(stubs);
  if (parse_stub_architecture(stub_file).empty() || include.empty()) return {};
  // Temporary files are named tmpxft_PROCESS_THREAD-NUMBER_SOURCE, and each architecture has its own NUMBER.
  const std::string name = stub_file.filename().string();
  const std::string prefix = name.substr(0, name.find_first_of("-."));
  std::vector<fs::path> files = list_directory(normalize_path(stub_file).parent_path());
  std::erase_if(files, [&](const fs::path& file) {
    if (!file.filename().string().starts_with(prefix) || file.filename() == stub_file.filename()) return true;
    const std::string architecture = parse_stub_architecture(file);
    return architecture.empty() || !is_compiled_architecture(architecture, host_arguments) ||
           find_fat_binary_include(read_file_if_present(file, kHeaderSize).value_or("")) != include;
  });
  return files;
}

}  // namespace cudahost
