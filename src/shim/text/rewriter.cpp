#include "shim/text/rewriter.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "shim/line_marker.hpp"

namespace cudahost {

void Rewriter::replace_text(std::string_view range, std::string replacement) {
  edits_.push_back(
      {static_cast<size_t>(range.data() - tokens_.get_text().data()), range.size(), std::move(replacement)});
}

void Rewriter::replace_keeping_lines(std::string_view range, std::string replacement) {
  for_each_whole_line(range, [&](std::string_view line) {
    if (line.ends_with('\n')) replacement += LineMarker::parse(line) ? line : "\n";
  });
  replace_text(range, std::move(replacement));
}

void Rewriter::replace_tokens(size_t first, size_t last, std::string replacement) {
  replace_keeping_lines(tokens_.get_text(first, last), std::move(replacement));
}

void Rewriter::insert_before(size_t index, std::string_view text) {
  edits_.push_back({tokens_.get_offset(index), 0, std::string(text)});
}

void Rewriter::insert_after(size_t index, std::string_view text) {
  edits_.push_back({tokens_.get_offset(index) + tokens_[index].text.size(), 0, std::string(text)});
}

void Rewriter::insert_lines_before(size_t index, std::string_view text) {
  // Other insertions at this token belong to its declaration, and so follow these lines.
  edits_.push_front({tokens_.get_offset(index), 0, fmt::format("\n{}{}", text, tokens_.format_marker(index))});
}

void Rewriter::add_definition(Definition definition) {
  if (required_definitions_.insert(definition.name).second) added_definitions_.push_back(std::move(definition));
}

std::string Rewriter::add_host_macro(std::string_view host_tokens, std::string_view declaration) {
  std::string name = "__cudahost_" + hash_bytes(host_tokens).substr(0, 16);
  // Outside a literal there is no @, and a definition would read it as its name.
  add_definition({name, Definition::Kind::support, std::string(declaration),
                  "#define @(...) " + replace_all(host_tokens, "@", "\\100")});
  return name;
}

void Rewriter::report_error(size_t index, std::string_view message) {
  const Token& token = tokens_[index];
  const MarkedFile& file = tokens_.get_files()[token.file_index];
  const fs::path path = file.quoted_name.empty() ? "<input>" : normalize_path(file.get_path());
  errors_.push_back(fmt::format("{}({}): error: {}", path, token.line, message));
}

std::string Rewriter::apply_edits() {
  std::ranges::stable_sort(edits_, {}, [](const Edit& edit) { return std::pair(edit.offset, edit.size != 0); });
  const std::string_view text = tokens_.get_text();
  std::string result;
  result.reserve(text.size());
  size_t copied_size = 0;
  for (const Edit& edit : edits_) {
    if (edit.offset < copied_size) continue;
    result.append(text.substr(copied_size, edit.offset - copied_size)).append(edit.replacement);
    copied_size = edit.offset + edit.size;
  }
  result.append(text.substr(copied_size));
  return result;
}

}  // namespace cudahost
