#pragma once

#include <string>
#include <string_view>

#include "shim/text/rewriter.hpp"

// The front end replaces __PRETTY_FUNCTION__, __FUNCSIG__, __FUNCTION__ and __FUNCDNAME__ with strings of its own.
// These passes make the host evaluate them.
namespace cudahost {

void keep_function_names(const TokenList& tokens, Rewriter& rewriter);

// clang prints a signature as it is spelled, and the front end adds namespaces to the names in it.
// Removes those namespaces in each function that uses its signature.
std::string restore_signatures(std::string_view generated);

}  // namespace cudahost
