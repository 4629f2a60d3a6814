#include "shim/text/raw_strings.hpp"

#include <algorithm>

namespace cudahost {

void remove_lines_after_raw_strings(const TokenList& tokens, Rewriter& rewriter) {
  std::ptrdiff_t uncounted_line_count = 0;
  for (size_t index = 0; index + 1 < tokens.size(); ++index) {
    const std::string_view text = tokens[index].text;
    if (is_raw_string(tokens[index])) uncounted_line_count += std::ranges::count(text, '\n');
    if (uncounted_line_count == 0) continue;
    const std::string_view gap = tokens.get_gap_after(index);
    const std::ptrdiff_t line_count = std::ranges::count(gap, '\n');
    if (line_count == 0) continue;
    // A line marker in the gap has corrected the number already.
    if (!gap.contains('#') && line_count > uncounted_line_count) {
      rewriter.replace_text(gap, std::string(line_count - uncounted_line_count, '\n'));
    }
    uncounted_line_count = 0;
  }
}

}  // namespace cudahost
