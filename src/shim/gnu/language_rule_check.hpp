#pragma once

#include <string>
#include <string_view>

#include "platform/process.hpp"

// The same tokens can mean something else under a newer standard: C++20 reverses the operands of ==, for example, and
// has fewer aggregates. Where a .cu file has an older standard than a .cpp file, the host compiles it under both.
namespace cudahost {

// Lines for the end of the front end's input, which turn the check on in the step that compiles its output.
std::string format_rule_check_request();

bool has_rule_check_request(std::string_view generated);

// Runs `compile`, which has the option `older_standard`, and returns its exit status. Throws, and removes the object,
// if the host makes other code without that option.
int compile_and_compare_standards(const Command& compile, const std::string& older_standard);

}  // namespace cudahost
