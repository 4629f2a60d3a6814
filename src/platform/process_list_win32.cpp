// clang-format off
#include <windows.h>
#include <psapi.h>
#include <winternl.h>
// clang-format on

#include <array>
#include <bit>
#include <boost/nowide/convert.hpp>
#include <cstddef>
#include <memory>

#include "base/quoting.hpp"
#include "platform/process_list.hpp"

namespace cudahost {
namespace {

// Offsets in the 64-bit RTL_USER_PROCESS_PARAMETERS, which <winternl.h> declares only in part.
constexpr size_t kDirectoryOffset = 0x38;
constexpr size_t kEnvironmentOffset = 0x80;
constexpr size_t kEnvironmentSizeOffset = 0x3f0;

class ProcessReader {
 public:
  explicit ProcessReader(ProcessId process_id)
      : handle_(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ, FALSE, static_cast<DWORD>(process_id)),
                CloseHandle) {}

  [[nodiscard]] PROCESS_BASIC_INFORMATION query_information() const {
    PROCESS_BASIC_INFORMATION information{};
    NtQueryInformationProcess(handle_.get(), ProcessBasicInformation, &information, sizeof information, nullptr);
    return information;
  }

  [[nodiscard]] fs::path query_program() const {
    if (!handle_) return {};
    std::wstring path(32768, L'\0');
    auto size = static_cast<DWORD>(path.size());
    path.resize(QueryFullProcessImageNameW(handle_.get(), 0, path.data(), &size) != 0 ? size : 0);
    return path;
  }

  // Zero if the memory cannot be read.
  template <typename Value>
  [[nodiscard]] Value read_value(const void* address, size_t offset) const {
    Value value{};
    ReadProcessMemory(handle_.get(), static_cast<const char*>(address) + offset, static_cast<void*>(&value),
                      sizeof value, nullptr);
    return value;
  }

  [[nodiscard]] std::string read_text(const void* address, size_t byte_count) const {
    constexpr size_t kMaxByteCount = size_t{1} << 24;
    if (byte_count > kMaxByteCount) return {};
    std::wstring text(byte_count / sizeof(wchar_t), L'\0');
    if (ReadProcessMemory(handle_.get(), address, text.data(), text.size() * sizeof(wchar_t), nullptr) == 0) return {};
    return boost::nowide::narrow(text);
  }

  [[nodiscard]] std::string read_string(const void* address, size_t offset) const {
    const auto string = read_value<UNICODE_STRING>(address, offset);
    return read_text(string.Buffer, string.Length);
  }

 private:
  std::unique_ptr<void, decltype(&CloseHandle)> handle_;
};

}  // namespace

std::set<ProcessId> list_process_ids() {
  std::vector<DWORD> process_ids(16384);
  DWORD byte_count = 0;
  EnumProcesses(process_ids.data(), static_cast<DWORD>(process_ids.size() * sizeof(DWORD)), &byte_count);
  process_ids.resize(byte_count / sizeof(DWORD));
  std::set<ProcessId> result;
  for (const DWORD process_id : process_ids) result.insert(static_cast<ProcessId>(process_id));
  return result;
}

ProcessId get_own_process_id() { return static_cast<ProcessId>(GetCurrentProcessId()); }

ProcessId read_parent_process_id(ProcessId process_id) {
  // The last member, which Microsoft's header and MinGW's name differently.
  const auto information = ProcessReader(process_id).query_information();
  return static_cast<ProcessId>(std::bit_cast<std::array<ULONG_PTR, 6>>(information).back());
}

fs::path read_process_program(ProcessId process_id) { return ProcessReader(process_id).query_program(); }

std::optional<Command> read_process_command(ProcessId process_id) {
  const ProcessReader reader(process_id);
  const void* parameters =
      reader.read_value<void*>(reader.query_information().PebBaseAddress, offsetof(PEB, ProcessParameters));
  const std::string variables = reader.read_text(reader.read_value<void*>(parameters, kEnvironmentOffset),
                                                 reader.read_value<size_t>(parameters, kEnvironmentSizeOffset));
  Command command{
      reader.query_program(),
      split_windows_arguments(reader.read_string(parameters, offsetof(RTL_USER_PROCESS_PARAMETERS, CommandLine))),
      Environment::parse_block(variables), reader.read_string(parameters, kDirectoryOffset)};
  if (command.arguments.empty() || command.directory.empty() || variables.empty()) return std::nullopt;
  command.arguments.erase(command.arguments.begin());
  return command;
}

}  // namespace cudahost
