#pragma once

#include <cstdint>
#include <string>

namespace generator {

// The header that defines the program of `seed`. Its first line is a comment that names the category.
std::string generate_source(std::uint32_t seed);

}  // namespace generator
