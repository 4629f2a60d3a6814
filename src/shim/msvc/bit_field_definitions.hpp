#pragma once

#include "shim/text/definitions.hpp"

namespace cudahost {

// The alias that gives an operand's promoted type, and the prefix of the templates beside it.
inline constexpr const char* kPromotedName = "__cudahost_promoted";

// The templates through which the front end applies clang's promotion of bit-fields.
const Definition& get_bit_field_definition();

}  // namespace cudahost
