#include "binary/pe_file.hpp"

#include <algorithm>

namespace cudahost {
namespace {

constexpr size_t kPeSectionHeaderSize = 40;

// The bytes from a relative virtual address to the end of its section. Empty if no section contains `address`.
ByteRange slice_at_address(const ByteRange& file, std::string_view section_table, std::uint32_t address) {
  for (size_t offset = 0; offset < section_table.size(); offset += kPeSectionHeaderSize) {
    const auto section_address = decode_integer<std::uint32_t>(section_table, offset + 12);
    const auto section_size = decode_integer<std::uint32_t>(section_table, offset + 16);
    const auto file_offset = decode_integer<std::uint32_t>(section_table, offset + 20);
    if (address >= section_address && address - section_address < section_size) {
      return file.slice(file_offset, section_size).slice(address - section_address);
    }
  }
  return {};
}

}  // namespace

Strings read_imported_dlls(const ByteRange& file) {
  constexpr std::uint32_t kPeSignature = 0x4550;
  constexpr std::uint16_t kPe32PlusMagic = 0x20B;
  constexpr size_t kOptionalHeaderOffset = 24;
  constexpr size_t kImportDirectoryOffset = kOptionalHeaderOffset + 120;
  constexpr size_t kDescriptorSize = 20;
  constexpr size_t kMaxSections = 96;
  constexpr size_t kMaxImports = 1000;
  constexpr size_t kMaxNameSize = 256;

  const ByteRange image = file.slice(decode_integer<std::uint32_t>(file.read(0x3C, 4), 0));
  const std::string header = image.read(0, kImportDirectoryOffset + 4);
  if (decode_integer<std::uint32_t>(header, 0) != kPeSignature) return {};
  if (decode_integer<std::uint16_t>(header, kOptionalHeaderOffset) != kPe32PlusMagic) return {};

  const size_t section_count = std::min<size_t>(decode_integer<std::uint16_t>(header, 6), kMaxSections);
  const size_t optional_header_size = decode_integer<std::uint16_t>(header, 20);
  const std::string section_table =
      image.read(kOptionalHeaderOffset + optional_header_size, section_count * kPeSectionHeaderSize);
  const std::string descriptors =
      slice_at_address(file, section_table, decode_integer<std::uint32_t>(header, kImportDirectoryOffset))
          .read(0, kMaxImports * kDescriptorSize);

  Strings names;
  for (size_t offset = 0; offset < descriptors.size(); offset += kDescriptorSize) {
    const auto name_address = decode_integer<std::uint32_t>(descriptors, offset + 12);
    std::string name = slice_at_address(file, section_table, name_address).read_c_string(0, kMaxNameSize);
    if (name.empty()) break;
    names.push_back(std::move(name));
  }
  return names;
}

Version read_pe_file_version(const ByteRange& file) {
  // dwSignature and dwStrucVersion of VS_FIXEDFILEINFO. dwFileVersionMS follows them.
  constexpr std::string_view kFixedFileInfo("\xBD\x04\xEF\xFE\0\0\1\0", 8);
  const auto offset = file.find(kFixedFileInfo);
  if (!offset) return {};
  const std::string version = file.read(*offset + kFixedFileInfo.size(), 4);
  return {decode_integer<std::uint16_t>(version, 2), decode_integer<std::uint16_t>(version, 0)};
}

}  // namespace cudahost
