#pragma once

#include <map>
#include <string>
#include <vector>

#include "shim/text/tokens.hpp"

// Finds, without parsing, the function declarations outside the system's and the toolkit's headers.
namespace cudahost {

// The members are token indices.
struct IndexedFunction {
  size_t first = 0;
  size_t name = 0;
  size_t head_end = 0;  // the `{` or `;` after the signature
  size_t last = 0;
  std::string scope;  // the heads of the enclosing namespaces and linkage blocks, each ending in `{`
  bool is_member = false;
  bool is_templated = false;  // a template, or a member of one
};

struct FunctionIndex {
  std::vector<IndexedFunction> functions;  // in the order of the text
  // For each scope, the first token of each declaration or nested scope that it directly contains.
  std::map<std::string, std::vector<size_t>> declaration_starts;
};

// For each of the list's files, whether it belongs to the toolkit, MSVC, the Windows SDK or clang.
// Any other library counts as the user's code, even if /external:I makes its headers system headers.
std::vector<bool> find_library_files(const TokenList& tokens);

FunctionIndex index_functions(const TokenList& tokens);

}  // namespace cudahost
