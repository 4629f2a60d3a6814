#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "platform/process.hpp"

// Where the launcher is bypassed or the toolkit lacks the host's default standard, a .cpp file with no -std gets that
// standard and a .cu file gets an older one.
namespace cudahost {

// Throws if a header of the user's expands to other tokens under `older_standard` than under the host's default.
// `preprocess` has the option `older_standard`, and its output is `preprocessed`.
void require_same_headers(const Command& preprocess, const std::string& older_standard, std::string_view preprocessed);

// Whether a header of the user's has a construct to which two standards can give different meanings. C has none.
bool has_rule_dependent_header(std::string_view preprocessed);

// Removes -o and its value.
void remove_output_option(Strings& arguments);

// Whether `code` may name a macro or an operator whose value depends on the standard.
bool may_depend_on_standard(std::string_view code);

// Compares the tokens of the user's headers in two outputs of the preprocessor, and then, if `compares_source`, those
// of the source file.
std::optional<std::string> find_first_differing_file(std::string_view left, std::string_view right,
                                                     bool compares_source);

}  // namespace cudahost
