#pragma once

#include "toolchain/machine.hpp"

namespace cudahost {

// The directories where NVIDIA's wheels put a toolkit: in the Python environments that the shell uses, and in the rest.
SearchLocation find_active_wheels(const Machine& machine);
SearchLocation find_inactive_wheels(const Machine& machine);

}  // namespace cudahost
