#include "cli/output.hpp"

#include <algorithm>
#include <map>
#include <ranges>

namespace cudahost {

void print_warnings(const Strings& warnings) {
  for (const std::string& warning : warnings) print_diagnostic("cudahost: warning: {}", warning);
}

std::string colorize(const std::string& label, std::FILE* stream) {
  constexpr int kRed = 31;
  constexpr int kGreen = 32;
  constexpr int kYellow = 33;
  static const std::map<std::string, int> colors{{"passed", kGreen},
                                                 {"supported", kGreen},
                                                 {"ok", kGreen},
                                                 {"bridged", kYellow},
                                                 {"waived", kYellow},
                                                 {"skipped", kYellow},
                                                 {"built, not run on a GPU", kYellow},
                                                 {"failed", kRed},
                                                 {"broken", kRed},
                                                 {"FAILS", kRed},
                                                 {"error", kRed},
                                                 {"drift", kRed}};
  const auto color = colors.find(label);
  return color != colors.end() && supports_color(stream) ? fmt::format("\033[{}m{}\033[0m", color->second, label)
                                                         : label;
}

std::string format_table(const std::vector<Strings>& rows) {
  std::vector<size_t> widths;
  for (const Strings& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (auto&& [cell, width] : std::views::zip(row, widths)) width = std::max(width, cell.size());
  }
  Strings lines;
  for (const Strings& row : rows) {
    std::string line;
    for (const auto& [cell, width] : std::views::zip(row, widths)) {
      line += replace_all(fmt::format("  {:{}}", cell, width), cell, colorize(cell));
    }
    lines.push_back(line.erase(line.find_last_not_of(' ') + 1));
  }
  return lines.empty() ? "  none" : join_strings(lines, "\n");
}

}  // namespace cudahost
