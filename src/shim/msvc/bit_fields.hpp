#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "shim/text/token_search.hpp"

// Finds, without parsing, the named bit-fields in the user's code and in the library classes that it names.
namespace cudahost {

// The numbers are token indices.
struct BitField {
  TokenRange width;
  size_t terminator = 0;  // the `;` of its declaration
  TokenRange class_body;  // the braces of the innermost class that is not an anonymous member
  size_t class_name = TokenList::kNone;
  bool is_const = false;
};

using BitFieldsByName = std::map<std::string_view, std::vector<BitField>>;

BitFieldsByName find_bit_fields(const TokenList& tokens);

// The bodies in which `field` may be named without an object: those of its class, of the classes that derive from
// that directly, and of the functions whose heads name it.
std::vector<TokenRange> find_member_scopes(const TokenList& tokens, const BitField& field);

}  // namespace cudahost
