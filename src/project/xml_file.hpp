#pragma once

#include <pugixml.hpp>
#include <string>
#include <string_view>

#include "base/path.hpp"
#include "base/text_file.hpp"

namespace cudahost {

// An MSBuild file, parsed to find offsets in its own text. Saving through pugixml would change its formatting.
// Values are as they are written in the file, with entities such as &amp; still in them.
class XmlFile {
 public:
  // Rejects malformed XML, a root other than Project, more than 16 MiB, and nesting deeper than 256.
  XmlFile(const fs::path& path, std::string_view bytes);
  // For reading only: converts a file in a legacy code page to UTF-8.
  explicit XmlFile(const fs::path& path);

  [[nodiscard]] pugi::xml_node root() const { return document_.document_element(); }
  [[nodiscard]] const TextFile& file() const { return file_; }

  // Where a name or a value of this document starts in file().text().
  [[nodiscard]] size_t get_offset(const char* parsed) const { return static_cast<size_t>(parsed - buffer_.data()); }
  // Where the root's end tag starts, or the "/>" of an empty root.
  [[nodiscard]] size_t find_root_end() const;

 private:
  TextFile file_;
  std::string buffer_;
  pugi::xml_document document_;
};

}  // namespace cudahost
