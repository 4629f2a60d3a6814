#include "opencl/loader.hpp"

namespace cudahost {

const char* get_opencl_loader_name() { return "OpenCL.dll"; }

bool can_load_nvidia_opencl_driver() { return false; }

}  // namespace cudahost
