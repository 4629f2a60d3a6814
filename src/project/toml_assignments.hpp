#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/path.hpp"
#include "base/text.hpp"

namespace cudahost {

// A top-level key of a TOML document, with its value.
struct TomlAssignment {
  std::string key;
  Strings values;          // the scalar, or each scalar of an array; a float keeps its spelling, so 12.10 is not 12.1
  bool has_table = false;  // the value is or contains a table
  size_t offset = 0;       // of the key in the text
  size_t length = 0;       // up to the end of the value
};

// Each byte of `text` outside ASCII is read as `?`, so a comment may be in any code page. `file` is for errors.
std::vector<TomlAssignment> parse_toml_assignments(const fs::path& file, std::string_view text);

}  // namespace cudahost
