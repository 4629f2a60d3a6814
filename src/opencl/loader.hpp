#pragma once

namespace cudahost {

// The file name of this system's ICD loader.
const char* get_opencl_loader_name();

// Whether NVIDIA's OpenCL driver can be loaded, registered or not. Always false on Windows, where the graphics driver
// registers it.
bool can_load_nvidia_opencl_driver();

}  // namespace cudahost
