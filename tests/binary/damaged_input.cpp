// Built only into sanitized_binary_tests, where an out-of-bounds access or an oversized allocation aborts.
#include <gtest/gtest.h>

#include <random>

#include "base/error.hpp"
#include "binary/archive.hpp"
#include "binary/binary_images.hpp"
#include "binary/cuda_object.hpp"
#include "binary/file_header.hpp"
#include "binary/pe_file.hpp"

namespace cudahost::tests {
namespace {

// Runs every reader, and returns the number of CUDA objects and imports that they found.
size_t parse_with_every_reader(const ByteRange& file) {
  for (const ObjectSection& section : read_object_file(file).sections) {
    EXPECT_EQ(section.content.read(0, section.content.size()).size(), section.content.size());
  }
  read_object_producer(read_object_file(file));
  read_pe_file_version(file);
  size_t item_count = read_imported_dlls(file).size() + (read_cuda_object("a.o", file) ? 1 : 0);
  if (!read_file_header(file).is_archive()) return item_count;
  try {
    ArchiveReader reader(file, "a.lib");
    while (const auto member = reader.read_next_member()) item_count += parse_with_every_reader(member->content);
  } catch (const Error& error) {
    EXPECT_EQ(error.exit(), ExitCode::bad_input);
  }
  return item_count;
}

Strings make_valid_files() {
  const std::string fatbins = make_fatbin(1, 80) + make_fatbin(2, 90);
  const std::string elf = make_elf_object({{".comment", "GCC: (Debian) 12.2.0"}, {".nv_fatbin", fatbins}});
  const std::string coff = make_coff_object(".nv_fatbin", fatbins, "@comp.id");
  const std::string archive = "!<arch>\n" + make_archive_member("//", "long.obj/\n") + make_archive_member("/0", coff) +
                              make_archive_member("#1/5", "bsd.o" + coff);
  return {elf,
          coff,
          make_coff_object("__nv_relfatbin", fatbins, "@feat.00", true),
          make_coff_object(".debug$S", make_msvc_compiler_record(), "@comp.id"),
          make_pe_image(),
          archive};
}

TEST(DamagedInput, UndamagedFilesReachEveryReader) {
  std::vector<size_t> item_counts;
  for (const std::string& file : make_valid_files()) {
    item_counts.push_back(parse_with_every_reader(make_byte_range(file)));
  }
  EXPECT_EQ(item_counts, (std::vector<size_t>{1, 1, 1, 0, 2, 2}));
}

TEST(DamagedInput, EveryTruncationIsReadInBounds) {
  for (const std::string& file : make_valid_files()) {
    for (size_t size = 0; size < file.size(); ++size) parse_with_every_reader(make_byte_range(file.substr(0, size)));
  }
}

TEST(DamagedInput, ExtremeValueAtEveryOffsetIsReadInBounds) {
  const Strings values{std::string(1, '\0'), "\x7F", "\xFF", std::string(8, '\xFF')};
  for (const std::string& file : make_valid_files()) {
    for (size_t offset = 0; offset < file.size(); ++offset) {
      for (const std::string& value : values) {
        parse_with_every_reader(make_byte_range(std::string(file).replace(offset, value.size(), value)));
      }
    }
  }
}

TEST(DamagedInput, RandomCorruptionIsReadInBounds) {
  std::mt19937 random(3);
  for (const std::string& file : make_valid_files()) {
    for (int iteration = 0; iteration < 500; ++iteration) {
      std::string damaged = file;
      for (int count = 0; count < 6; ++count) damaged[random() % damaged.size()] = static_cast<char>(random());
      parse_with_every_reader(make_byte_range(damaged));
    }
  }
}

}  // namespace
}  // namespace cudahost::tests
