#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cudahost {

struct Directive {
  std::string name;     // such as "include"
  std::string operand;  // on one line, without comments
  size_t line = 0;
};

// The preprocessing directives of a source. Text in a comment or in a string literal is none.
std::vector<Directive> read_directives(std::string_view source);

}  // namespace cudahost
