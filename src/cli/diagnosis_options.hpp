#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "cli/command.hpp"

namespace cudahost {

// The output options of `explain`, `doctor` and `audit`.
struct DiagnosisOptions {
  bool json = false;
  bool redact = false;
  std::set<std::string> other_user_names;  // redacted in addition to the current user's name

  // `options`, then --json and --redact.
  std::vector<Option> append_options(std::vector<Option> options);

  // Runs `command`, and applies --redact to the message of an Error that it throws.
  int run_redacting_errors(const std::function<int()>& command) const;

  void print_text(const std::string& text) const;
  void print_json(const std::string& command, Json fields) const;
};

}  // namespace cudahost
