#pragma once

#include <string>

#include "platform/environment.hpp"
#include "shim/shim.hpp"
#include "toolchain/toolkit.hpp"

// With no -std, nvcc up to 13.2 reads a .cu file under an older standard than the host's default. Only its own -std
// changes that, and it warns about a second one, so a script in front of nvcc adds the option where it is absent.
namespace cudahost {

// Adds the script for C++`year` to `shim`, in a mirror of the toolkit's root. Returns its path relative to the shim.
fs::path add_nvcc_launcher(Shim& shim, const Toolkit& toolkit, int year);

// Removes the -std that the script added, if it did, so that the host uses its own default with its GNU extensions.
// Returns whether nvcc's front end has the host's default standard.
bool remove_added_standard(Strings& arguments, const Environment& environment);

}  // namespace cudahost
