#pragma once

#include "base/text.hpp"
#include "base/version.hpp"
#include "binary/byte_range.hpp"

// Windows programs and DLLs.
namespace cudahost {

// The DLL names in the import table. Empty for anything but a 64-bit image.
Strings read_imported_dlls(const ByteRange& file);

// The major and minor number in the version resource. Empty if there is none.
Version read_pe_file_version(const ByteRange& file);

}  // namespace cudahost
