#pragma once

#include <cstdint>
#include <optional>

#include "binary/byte_range.hpp"
#include "toolchain/msvc.hpp"

namespace cudahost {

enum class BinaryFormat : std::uint8_t {
  unknown,
  elf64,      // little-endian
  other_elf,  // 32-bit or big-endian; its sections are not read
  coff,
  coff_bigobj,
  coff_anonymous,  // an import record or an object built with /GL; it has no section table
  pe,
  archive,
  thin_archive,
};

// What the first bytes of a file identify.
struct FileHeader {
  BinaryFormat format = BinaryFormat::unknown;
  std::optional<Target> target;  // for ELF, x64 means any 64-bit processor
  bool is_linked = false;        // a program or a shared library

  [[nodiscard]] bool is_elf() const { return format == BinaryFormat::elf64 || format == BinaryFormat::other_elf; }
  [[nodiscard]] bool is_archive() const {
    return format == BinaryFormat::archive || format == BinaryFormat::thin_archive;
  }
};

FileHeader read_file_header(const ByteRange& file);

}  // namespace cudahost
