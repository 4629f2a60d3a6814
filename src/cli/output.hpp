#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "base/text.hpp"
#include "platform/this_process.hpp"
#include "shim/invocation_report.hpp"

namespace cudahost {

// A line of the command's result, on standard output.
template <typename... Values>
void print_result(fmt::format_string<Values...> line, Values&&... values) {
  print(stdout, fmt::format(line, std::forward<Values>(values)...) + '\n');
}

// A line of progress or a warning, on standard error.
template <typename... Values>
void print_diagnostic(fmt::format_string<Values...> line, Values&&... values) {
  print(stderr, fmt::format(line, std::forward<Values>(values)...) + '\n');
}

void print_warnings(const Strings& warnings);

// Colors a test status, a support status or a label such as "error", if `stream` supports color.
std::string colorize(const std::string& label, std::FILE* stream = stdout);

// Indented rows with aligned columns, one line each, for standard output.
std::string format_table(const std::vector<Strings>& rows);

}  // namespace cudahost
