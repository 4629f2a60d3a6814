#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// Which toolkit and which host win. This is the only place that ranks their sources, and it reads no file.
namespace cudahost {

// The kinds of source, from the lowest precedence to the highest.
enum class Tier : std::uint8_t {
  nvcc_default,        // the compiler that nvcc finds by itself
  ccbin_variable,      // NVCC_CCBIN
  machine,             // `apply --machine`
  user,                // `apply`
  project_directory,   // cudahost.toml and `apply --project`
  prepended_flags,     // NVCC_PREPEND_FLAGS; this tier and the next three are in the order of nvcc's command line
  build_system,        // CMake's compiler variables, or NVIDIA's MSBuild files
  build_flags,         // a -ccbin among the project's own flags
  appended_flags,      // NVCC_APPEND_FLAGS
  launch_environment,  // the variables that `exec` and `env` set
  option,              // --cuda and --host
};

// Compared member by member; the greater wins.
struct Precedence {
  Tier tier;
  size_t directory_depth = 0;       // of a project's directory, so that the nearest wins
  bool is_applied = false;          // `apply` saved it
  bool is_for_one_toolset = false;  // `apply --toolset` saved it

  auto operator<=>(const Precedence& other) const = default;
};

// A source may name either half of a toolchain, or both.
struct ChoiceValue {
  std::optional<std::string> cuda;  // a version or a path
  std::optional<std::string>
      host;  // a name or a path; the empty string is the compiler of an MSBuild project's toolset
};

struct ChoiceEntry {
  std::string source;  // as reports name it
  Precedence precedence;
  ChoiceValue value;
};
using ChoiceEntries = std::vector<ChoiceEntry>;

struct Winner {
  std::string value;
  std::string source;
  Precedence precedence;

  [[nodiscard]] std::string get_reason() const { return "named by " + source; }
};

// A half that no entry names is empty, and gets the default.
struct Choice {
  std::optional<Winner> cuda;
  std::optional<Winner> host;
};

// Decides each half separately. Among entries of equal precedence the last wins, as on nvcc's command line.
Choice choose(const ChoiceEntries& entries);

// The value of `winner`, or the empty string.
inline std::string get_chosen_value(const std::optional<Winner>& winner) { return winner ? winner->value : ""; }

}  // namespace cudahost
