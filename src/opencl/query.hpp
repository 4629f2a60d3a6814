#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cudahost {

struct OpenClDevice {
  std::string name;
  std::string type;  // "CPU", "GPU", "accelerator" or "custom"
  std::string version;
  std::uint32_t vendor_id = 0;
  std::uint32_t compute_units = 0;
  std::vector<size_t> work_item_sizes;  // one for each dimension
  size_t work_group_size = 0;
  std::uint64_t global_memory = 0;
  std::uint64_t local_memory = 0;
};

struct OpenClPlatform {
  std::string profile;
  std::string version;
  std::string name;
  std::string vendor;
  std::string extensions;
  std::vector<OpenClDevice> devices;
};

// What the loader reports to a program on this machine.
struct OpenClRuntime {
  bool has_loader = false;
  bool has_nvidia_driver = false;  // its library can be loaded, registered or not
  std::vector<OpenClPlatform> platforms;
};

bool has_opencl_loader();
// Queries no device, since that makes drivers create their cache directories.
bool has_opencl_platform();
OpenClRuntime query_opencl();

}  // namespace cudahost
