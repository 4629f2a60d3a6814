#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "shim/text/dialect.hpp"

// C++ replacements for the host's builtins that nvcc's front end lacks.
namespace cudahost {

struct Definition {
  enum class Kind : std::uint8_t {
    support,          // used by other definitions, or by the edits of a pass
    function,         // has device code
    device_function,  // the same, and replaces the front end's own builtin, whose calls nvcc drops from device code
    host_function,    // declared only, so a call that a kernel reaches is an unresolved symbol
    type,             // a type's keyword
    trait,            // __name(A, B) becomes __cudahost__name<A, B>
    checked_trait,    // the same, and replaces the front end's own trait, which the host could not check
    alias_template,   // __name<A, B> becomes __cudahost__name<A, B>
  };

  std::string name;
  Kind kind = Kind::support;
  // `@` is the name, and `$` declares a function for both host and device.
  std::string text;
  // What the host reads instead of `text`. Without a value, the host reads the front end's copy of `text`.
  std::optional<std::string> host_text = "";
};

// Each definition follows those that it uses.
using Definitions = std::vector<Definition>;

Definitions get_builtin_function_definitions(const Dialect& dialect);
Definitions get_type_trait_definitions(const Dialect& dialect);
// The 16-bit floating-point types and, for the front end on Windows, vectors and 128-bit integers.
Definitions get_gnu_type_definitions(const Dialect& dialect);

}  // namespace cudahost
