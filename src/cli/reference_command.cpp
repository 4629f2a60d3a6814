#include "cli/commands.hpp"
#include "cli/output.hpp"

namespace cudahost {
namespace {

std::string format_option_row(const Option& option) {
  const std::string value = option.choices.empty() ? option.value_name : join_strings(option.choices, "|");
  const std::string usage = option.name.starts_with('-') ? replace_all(option.name, ",", ", ") + ' ' + value : value;
  return fmt::format("| `{}` | {} |\n", replace_all(trim_whitespace(usage), "|", "\\|"), option.help);
}

int print_reference() {
  print_result("# Commands\n\n<!-- `cudahost reference` prints this page. -->\n");
  print_result("[Choosing a pair](choosing.md) has the exit codes, the variables and `cudahost.toml`.");
  for (const Subcommand& command : get_all_commands()) {
    if (command.hidden) continue;
    std::string rows;
    for (const Option& option : command.options) rows += format_option_row(option);
    print_result("\n## {}\n\n{}.\n\n| Option | Meaning |\n|---|---|\n{}\nExample: `{}`", command.name, command.summary,
                 rows, command.example);
  }
  return 0;
}

}  // namespace

Subcommand make_reference_command() {
  return {"reference", "Print docs/commands.md", "cudahost reference", {}, print_reference, true};
}

}  // namespace cudahost
