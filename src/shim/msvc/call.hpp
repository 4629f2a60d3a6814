#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace cudahost {

// One call that nvcc, or NVIDIA's MSBuild task, makes to cl.exe.
struct ClCall {
  enum class Step : std::uint8_t {
    probe,            // nvcc asks which MSVC this is
    dependency_scan,  // NVIDIA's MSBuild task lists the headers of a .cu file
    preprocess_cuda,  // for nvcc's front end, once for the host and once for each architecture
    generated,        // of the C++ that the front end wrote back
    link_stub,        // of the device link's glue
    plain,            // of a C or C++ file
    link
  };

  // Reads the response files among `given`.
  explicit ClCall(const Strings& given);

  // `option` is given without its leading dash, and with its value appended.
  [[nodiscard]] bool has(std::string_view option) const;
  [[nodiscard]] bool has_prefix(std::string_view prefix) const;
  // The value of the last option called `name`.
  [[nodiscard]] std::optional<std::string> find_value(std::string_view name) const;
  // With -E or -P.
  [[nodiscard]] bool preprocesses() const { return has("E") || has("P"); }

  Strings arguments;            // for a clang-based host: each option of cl.exe has a dash, and its value is appended
  Strings for_linker;           // what follows -link
  Strings unsupported_options;  // as they were given; `arguments` omits them
  Step step = Step::link;
  size_t source = 0;  // for a generated file, its index among the arguments
};

}  // namespace cudahost
