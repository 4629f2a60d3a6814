#include "opencl/loader.hpp"

#include "platform/shared_library.hpp"

namespace cudahost {

const char* get_opencl_loader_name() { return "libOpenCL.so.1"; }

bool can_load_nvidia_opencl_driver() {
  return find_library_function("libnvidia-opencl.so.1", "clGetExtensionFunctionAddress") != nullptr;
}

}  // namespace cudahost
