#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/text.hpp"

namespace cudahost {

struct Option {
  std::string name;        // "--host", or a name without dashes for the positional arguments
  std::string value_name;  // for --help; empty for a flag
  std::string help;
  std::variant<bool*, std::string*, Strings*, unsigned*> value;
  Strings choices;              // empty for any
  bool one_value_each = false;  // the option is repeated for each value, so that a positional argument may follow
};

// A command describes itself as data, so that only program.cpp pays for compiling CLI11.
struct Subcommand {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<Option> options;
  std::function<int()> run;  // returns the exit status
  bool hidden = false;       // omitted from --help, for internal commands
};

// In the order that --help lists them.
std::vector<Subcommand> get_all_commands();

}  // namespace cudahost
