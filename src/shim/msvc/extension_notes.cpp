#include "shim/msvc/extension_notes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "shim/line_marker.hpp"

namespace cudahost {
namespace {

struct Extension {
  std::string_view first_substring;  // one line of clang's diagnostic contains both
  std::string_view second_substring;
  std::string_view description;
  std::string_view advice;
};

constexpr std::string_view kBinding = "binding a temporary to a non-const reference";
constexpr std::string_view kBindingAdvice = "name the object, or take a const reference";

constexpr std::array<Extension, 9> kExtensions{{
    {"non-const lvalue reference", "cannot bind to a temporary", kBinding, kBindingAdvice},
    {"candidate", "expects an lvalue for", kBinding, kBindingAdvice},
    {"cannot be narrowed", "", "this narrowing conversion", "add a cast, or pass -Xcompiler -Wno-c++11-narrowing"},
    {"taking the address of a temporary", "", "taking a temporary's address", "name the object"},
    {"member reference base type '__m", "", "naming the members of a vector type", "use a store or extract intrinsic"},
    {"always_inline function '_", "requires target feature", "calling an intrinsic that the target lacks",
     "enable its instructions, as with -Xcompiler /arch:AVX2"},
    {"use of undeclared identifier '_mm", "", "this intrinsic", "use one that the host compiler has"},
    {"neither visible in the template definition nor match by argument-dependent lookup", "",
     "finding a function that is declared after the template", "declare it first"},
    {"use 'template' keyword", "", "leaving out the template keyword", "add it"},
}};

}  // namespace

std::string add_extension_notes(std::string_view diagnostics) {
  std::string text;
  std::string_view error_location;
  std::string note;
  for_each_whole_line(diagnostics, [&](std::string_view line) {
    const size_t error = line.find("): error: ");
    if (error != std::string_view::npos || line.contains("): warning: ")) {
      text += note;
      note.clear();
      error_location = error == std::string_view::npos ? "" : line.substr(0, error + 1);
    }
    text += line;
    if (error_location.empty() || !note.empty()) return;
    const auto match = std::ranges::find_if(kExtensions, [&](const Extension& extension) {
      return line.contains(extension.first_substring) && line.contains(extension.second_substring);
    });
    if (match == kExtensions.end()) return;
    note = fmt::format("{}: note: {} is an extension of MSVC's that this host compiler lacks: {}\n", error_location,
                       match->description, match->advice);
  });
  return text + note;
}

}  // namespace cudahost
