#pragma once

#include <functional>
#include <string>

#include "shim/text/capabilities.hpp"
#include "shim/text/rewriter.hpp"

// Turns the host's preprocessed text into text that means the same to nvcc's front end.
namespace cudahost {

struct Translation {
  std::string text;
  Strings errors;
  bool is_changed = false;
};

struct PassSelection {
  std::function<void(const TokenList&, Rewriter&)> run_system_passes;  // those that one system adds
  bool declares_intrinsics = true;
  bool supplies_builtins = true;
};

Translation translate_for_front_end(std::string preprocessed, const CapabilityProbe& probe,
                                    const PassSelection& passes = {});

// From an option such as -std=gnu++17, -std=c++2a or /std:c++latest.
int parse_standard_year(std::string_view option);

}  // namespace cudahost
