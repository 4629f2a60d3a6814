#include "opencl/query.hpp"

#include "base/text.hpp"
#include "opencl/loader.hpp"
#include "platform/shared_library.hpp"

namespace cudahost {
namespace {

using ClHandle = void*;
using ClUint = std::uint32_t;

// The constants of the OpenCL specification, so that building cudahost needs no OpenCL header.
enum class Property : std::uint16_t {
  platform_profile = 0x0900,
  platform_version = 0x0901,
  platform_name = 0x0902,
  platform_vendor = 0x0903,
  platform_extensions = 0x0904,
  device_type = 0x1000,
  vendor_id = 0x1001,
  compute_units = 0x1002,
  work_group_size = 0x1004,
  work_item_sizes = 0x1005,
  global_memory = 0x101F,
  local_memory = 0x1023,
  device_name = 0x102B,
  device_version = 0x102F,
};

template <typename... Arguments>
bool call_loader(const char* name, Arguments... arguments) {
  return call_library(get_opencl_loader_name(), name, arguments...);
}

template <typename... Arguments>
std::vector<ClHandle> query_handles(const char* function, Arguments... leading_arguments) {
  ClUint count = 0;
  if (!call_loader(function, leading_arguments..., ClUint{0}, static_cast<ClHandle*>(nullptr), &count)) return {};
  std::vector<ClHandle> handles(count);
  return call_loader(function, leading_arguments..., count, handles.data(), &count) ? handles : std::vector<ClHandle>();
}

template <typename Value>
std::vector<Value> query_values(ClHandle object, Property property) {
  const char* function = property < Property::device_type ? "clGetPlatformInfo" : "clGetDeviceInfo";
  const auto parameter_name = static_cast<ClUint>(property);
  size_t size = 0;
  if (!call_loader(function, object, parameter_name, size_t{0}, static_cast<void*>(nullptr), &size)) return {};
  std::vector<Value> values(size / sizeof(Value));
  call_loader(function, object, parameter_name, values.size() * sizeof(Value), static_cast<void*>(values.data()),
              &size);
  return values;
}

template <typename Value>
Value query_value(ClHandle object, Property property) {
  const std::vector<Value> values = query_values<Value>(object, property);
  return values.empty() ? Value() : values.front();
}

std::string query_string(ClHandle object, Property property) {
  std::vector<char> characters = query_values<char>(object, property);
  characters.push_back('\0');
  return std::string(trim_whitespace(characters.data()));
}

std::string get_type_name(std::uint64_t bits) {
  if ((bits & 4U) != 0) return "GPU";
  if ((bits & 2U) != 0) return "CPU";
  return (bits & 8U) != 0 ? "accelerator" : "custom";
}

OpenClDevice read_device(ClHandle device) {
  using enum Property;
  return {query_string(device, device_name),
          get_type_name(query_value<std::uint64_t>(device, device_type)),
          query_string(device, device_version),
          query_value<ClUint>(device, vendor_id),
          query_value<ClUint>(device, compute_units),
          query_values<size_t>(device, work_item_sizes),
          query_value<size_t>(device, work_group_size),
          query_value<std::uint64_t>(device, global_memory),
          query_value<std::uint64_t>(device, local_memory)};
}

OpenClPlatform read_platform(ClHandle handle) {
  using enum Property;
  OpenClPlatform platform{query_string(handle, platform_profile), query_string(handle, platform_version),
                          query_string(handle, platform_name), query_string(handle, platform_vendor),
                          query_string(handle, platform_extensions)};
  constexpr std::uint64_t kAllDeviceTypes = 0xFFFFFFFF;
  for (ClHandle device : query_handles("clGetDeviceIDs", handle, kAllDeviceTypes))
    platform.devices.push_back(read_device(device));
  return platform;
}

}  // namespace

bool has_opencl_loader() { return find_library_function(get_opencl_loader_name(), "clGetPlatformIDs") != nullptr; }

bool has_opencl_platform() { return !query_handles("clGetPlatformIDs").empty(); }

OpenClRuntime query_opencl() {
  OpenClRuntime runtime{has_opencl_loader()};
  for (ClHandle platform : query_handles("clGetPlatformIDs")) runtime.platforms.push_back(read_platform(platform));
  runtime.has_nvidia_driver = can_load_nvidia_opencl_driver();
  return runtime;
}

}  // namespace cudahost
