#pragma once

#include <fmt/format.h>

#include <cstring>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "binary/byte_range.hpp"

// Minimal files in each format that src/binary reads.
namespace cudahost::tests {

inline ByteRange make_byte_range(const std::string& bytes) {
  return {std::make_shared<std::istringstream>(bytes), bytes.size()};
}

inline void write_field(std::string& bytes, size_t offset, std::uint64_t value, size_t size) {
  std::memcpy(bytes.data() + offset, &value, size);
}

// Each of `sections` is a name and its content.
inline std::string make_elf_object(std::vector<std::pair<std::string, std::string>> sections) {
  constexpr size_t kHeaderSize = 64;
  sections.insert(sections.begin(), {{"", ""}, {".shstrtab", ""}});
  std::string bytes = "\177ELF\2\1";
  bytes.resize(kHeaderSize * (1 + sections.size()));
  write_field(bytes, 0x10, 1, 2);
  write_field(bytes, 0x28, kHeaderSize, 8);
  write_field(bytes, 0x3C, sections.size(), 2);
  write_field(bytes, 0x3E, 1, 2);

  std::string& names = sections[1].second;
  for (size_t index = 0; index < sections.size(); ++index) {
    write_field(bytes, kHeaderSize * (1 + index), names.size(), 4);
    names += sections[index].first + '\0';
  }
  for (size_t index = 0; index < sections.size(); ++index) {
    write_field(bytes, (kHeaderSize * (1 + index)) + 0x18, bytes.size(), 8);
    write_field(bytes, (kHeaderSize * (1 + index)) + 0x20, sections[index].second.size(), 8);
    bytes += sections[index].second;
  }
  return bytes;
}

// One section, whose name is in the string table, and one symbol, whose value is MSVC's build 35207.
inline std::string make_coff_object(const std::string& section_name, const std::string& content,
                                    const std::string& symbol_name, bool is_bigobj = false) {
  const size_t header_size = is_bigobj ? 56 : 20;
  const size_t symbol_offset = header_size + 40 + content.size();
  std::string bytes = std::string(header_size + 40, '\0') + content + std::string((is_bigobj ? 20 : 18) + 4, '\0') +
                      section_name + '\0';
  write_field(bytes, 0, is_bigobj ? 0x8664'0002'FFFF'0000 : 0x0001'8664, is_bigobj ? 8 : 4);
  if (is_bigobj) write_field(bytes, 44, 1, 4);
  write_field(bytes, is_bigobj ? 48 : 8, symbol_offset, 4);
  write_field(bytes, is_bigobj ? 52 : 12, 1, 4);
  bytes.replace(header_size, 2, "/4");
  write_field(bytes, header_size + 16, content.size(), 4);
  write_field(bytes, header_size + 20, header_size + 40, 4);
  bytes.replace(symbol_offset, symbol_name.size(), symbol_name);
  write_field(bytes, symbol_offset + 8, 0x0105'0000 + 35207, 4);
  return bytes;
}

// The end of the S_COMPILE3 record of cl.exe 19.44.
inline std::string make_msvc_compiler_record() {
  std::string versions(16, '\0');
  write_field(versions, 0, 19, 2);
  write_field(versions, 2, 44, 2);
  return versions + "Microsoft (R) Optimizing Compiler";
}

// A fat binary with one image. `kind` is 1 for PTX and 2 for machine code.
inline std::string make_fatbin(unsigned kind, unsigned architecture, std::uint64_t flags = 0) {
  std::string bytes = "\x50\xED\x55\xBA";
  bytes.resize(16 + 48 + 8);
  write_field(bytes, 8, 48 + 8, 8);
  write_field(bytes, 16, kind, 2);
  write_field(bytes, 16 + 4, 48, 4);
  write_field(bytes, 16 + 8, 8, 8);
  write_field(bytes, 16 + 28, architecture, 4);
  write_field(bytes, 16 + 40, flags, 8);
  return bytes;
}

// A 64-bit image of version 19.44 that imports a.dll and b.dll.
inline std::string make_pe_image() {
  constexpr size_t kPeOffset = 64;
  constexpr size_t kSectionHeaderOffset = kPeOffset + 24 + 128;
  constexpr size_t kSectionOffset = 256;
  constexpr size_t kSectionAddress = 0x1000;
  std::string bytes = "MZ";
  bytes.resize(kSectionOffset + 60);
  bytes.append("a.dll\0b.dll\0", 12).append("\xBD\x04\xEF\xFE\0\0\1\0\x2C\0\x13\0", 12);
  write_field(bytes, 0x3C, kPeOffset, 4);
  write_field(bytes, kPeOffset, 0x4550, 4);
  write_field(bytes, kPeOffset + 6, 1, 2);
  write_field(bytes, kPeOffset + 20, 128, 2);
  write_field(bytes, kPeOffset + 24, 0x20B, 2);
  write_field(bytes, kPeOffset + 144, kSectionAddress, 4);
  write_field(bytes, kSectionHeaderOffset + 12, kSectionAddress, 4);
  write_field(bytes, kSectionHeaderOffset + 16, bytes.size() - kSectionOffset, 4);
  write_field(bytes, kSectionHeaderOffset + 20, kSectionOffset, 4);
  write_field(bytes, kSectionOffset + 12, kSectionAddress + 60, 4);
  write_field(bytes, kSectionOffset + 20 + 12, kSectionAddress + 66, 4);
  return bytes;
}

inline std::string make_archive_member(std::string_view name, std::string_view content) {
  return fmt::format("{:48}{:<10}`\n{}{}", name, content.size(), content, content.size() % 2 == 1 ? "\n" : "");
}

}  // namespace cudahost::tests
