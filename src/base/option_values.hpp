#pragma once

#include <initializer_list>
#include <string_view>

#include "base/text.hpp"

namespace cudahost {

// The values of one option in another program's `arguments`, in order: "-name value" or "-name=value".
// A one-letter option and GCC's -isystem also take an attached value, as in "-Ivalue".
Strings find_option_values(const Strings& arguments, std::initializer_list<std::string_view> spellings);

}  // namespace cudahost
