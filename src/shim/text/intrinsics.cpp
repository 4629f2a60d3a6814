#include "shim/text/intrinsics.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "platform/files.hpp"
#include "shim/text/host_text.hpp"

namespace cudahost {
namespace {

// MSVC has headers of the same names, and the front end reads those as they are.
std::vector<bool> find_intrinsics_headers(const TokenList& tokens) {
  std::map<fs::path, bool> is_resource_directory;
  std::vector<bool> is_intrinsics_header;
  for (const MarkedFile& file : tokens.get_files()) {
    const std::string_view name = file.quoted_name.substr(file.quoted_name.find_last_of("/\\") + 1);
    if (!name.contains("intrin") && name != "cpuid.h" && name != "mm3dnow.h") {
      is_intrinsics_header.push_back(false);
      continue;
    }
    const auto [entry, is_new] = is_resource_directory.try_emplace(file.get_path().parent_path());
    if (is_new) entry->second = is_file(entry->first / "immintrin.h") && !is_file(entry->first / "vcruntime.h");
    is_intrinsics_header.push_back(entry->second);
  }
  return is_intrinsics_header;
}

struct Declaration {
  enum class Kind : std::uint8_t { function, other, pragma, scope_boundary };

  Kind kind = Kind::other;
  size_t first = 0;
  size_t last = 0;
  size_t signature_last = 0;  // of a function, the token before its body or semicolon; else `last`
  std::vector<std::string_view> names;
  bool is_for_front_end = false;
  bool is_for_host = false;
};

bool is_attribute_keyword(const Token& token) {
  return token.is_one_of({"__attribute__", "__attribute", "__declspec"});
}

// The names that a typedef, a class, an enumeration or a variable declares. Members are among them, which is harmless.
std::vector<std::string_view> find_declared_names(const TokenList& tokens, const Declaration& declaration) {
  std::vector<std::string_view> names;
  for (size_t index = declaration.first; index < declaration.last; ++index) {
    const Token& next = tokens[index + 1];
    if (is_attribute_keyword(tokens[index])) {
      index = std::min(tokens.find_matching_bracket(index + 1), declaration.last);
    } else if (tokens[index].is_identifier() && !tokens[index].is_one_of({"struct", "union", "enum"}) &&
               (next.is_one_of({";", ",", "=", "{", "}", "[", ")"}) || is_attribute_keyword(next))) {
      names.push_back(tokens[index].text);
    }
  }
  return names;
}

// Reads from token `first`, and no further than token `limit`.
Declaration read_declaration(const TokenList& tokens, size_t first, size_t limit) {
  using enum Declaration::Kind;
  if (tokens[first].kind == TokenKind::directive) return {pragma, first, first, first};
  if (tokens[first] == "}") return {scope_boundary, first, first, first};
  if (tokens[first].is_one_of({"extern", "namespace"}) && tokens[first + 2] == "{") {
    return {scope_boundary, first, first + 2, first + 2};
  }
  Declaration declaration{other, first};
  bool may_be_function = true;
  size_t index = first;
  for (; index < limit && tokens[index] != ";"; ++index) {
    const Token& token = tokens[index];
    if (token == "{" && declaration.kind == function) {
      declaration.signature_last = index - 1;
      declaration.last = std::min(tokens.find_matching_bracket(index), limit);
      return declaration;
    }
    if (token.is_one_of({"typedef", "=", "{"})) may_be_function = false;
    const Token& previous = tokens[index - 1];
    if (token == "(" && may_be_function && previous.is_identifier() && !is_attribute_keyword(previous)) {
      declaration.kind = function;
      declaration.names = {previous.text};
      may_be_function = false;
    }
    if (token.is_one_of({"(", "[", "{"})) index = std::min(tokens.find_matching_bracket(index), limit - 1);
  }
  declaration.last = index;
  declaration.signature_last = declaration.kind == function ? index - 1 : index;
  if (declaration.kind == other) declaration.names = find_declared_names(tokens, declaration);
  return declaration;
}

class IntrinsicsIndex {
 public:
  IntrinsicsIndex(const TokenList& tokens, const std::vector<bool>& is_intrinsics_header) : tokens_(tokens) {
    const auto is_intrinsic = [&](size_t index) { return is_intrinsics_header[tokens[index].file_index]; };
    for (size_t first = 0; first < tokens.size(); ++first) {
      if (!is_intrinsic(first)) continue;
      size_t last = first;
      while (last + 1 < tokens.size() && is_intrinsic(last + 1)) ++last;
      add_region(first, last);
      first = last;
    }
    for (std::vector<Declaration>& region : regions_) {
      for (Declaration& declaration : region) {
        for (const std::string_view name : declaration.names) by_name_[name].push_back(&declaration);
      }
    }
    for (size_t index = 0; index < tokens.size(); ++index) {
      if (!is_intrinsic(index)) mark_used(tokens[index], true);
    }
  }

  // Each region has the declarations of consecutive tokens.
  [[nodiscard]] const std::vector<std::vector<Declaration>>& get_regions() const { return regions_; }

 private:
  void add_region(size_t first, size_t last) {
    std::vector<Declaration>& region = regions_.emplace_back();
    while (first <= last) first = region.emplace_back(read_declaration(tokens_, first, last)).last + 1;
  }

  void mark_used(const Token& token, bool is_for_front_end) {
    const auto entry = token.is_identifier() ? by_name_.find(token.text) : by_name_.end();
    if (entry == by_name_.end()) return;
    for (Declaration* declaration : entry->second) {
      if (is_for_front_end ? declaration->is_for_front_end : declaration->is_for_host) continue;
      declaration->is_for_host = true;
      declaration->is_for_front_end = is_for_front_end;
      for (size_t index = declaration->first; index <= declaration->last; ++index) {
        mark_used(tokens_[index], is_for_front_end && index <= declaration->signature_last);
      }
    }
  }

  const TokenList& tokens_;
  std::vector<std::vector<Declaration>> regions_;
  std::unordered_map<std::string_view, std::vector<Declaration*>> by_name_;
};

// Without what would require a definition, and without attributes, which name the host's target features.
std::string format_prototype(const TokenList& tokens, const Declaration& function, const Dialect& dialect) {
  // <winnt.h> declares some again with C linkage, which only a static function could do without.
  const bool needs_c_linkage = dialect.is_microsoft && !tokens[function.first].is_one_of({"template", "extern"});
  std::string prototype = needs_c_linkage ? "extern \"C\" " : "";
  size_t first = function.first;
  for (size_t index = first; index <= function.signature_last; ++index) {
    const bool is_attribute = tokens[index].is_one_of({"__attribute__", "__attribute"});
    const bool is_specifier = tokens[index].is_one_of({"static", "inline", "__inline", "__inline__", "constexpr"});
    if (!is_attribute && !is_specifier) continue;
    if (index > first) prototype += tokens.join_tokens(first, index - 1) + ' ';
    if (is_attribute) index = std::min(tokens.find_matching_bracket(index + 1), function.signature_last);
    first = index + 1;
  }
  return prototype + tokens.join_tokens(first, function.signature_last) + ";\n";
}

std::string format_for_front_end(const TokenList& tokens, const std::vector<Declaration>& region,
                                 const Dialect& dialect) {
  std::string text;
  std::uint32_t file_index = 0;
  for (const Declaration& declaration : region) {
    const bool is_kept = declaration.is_for_front_end || declaration.kind == Declaration::Kind::scope_boundary;
    // nvcc reads a file's dependencies from its markers.
    const bool is_other_file = tokens[declaration.first].file_index != file_index;
    file_index = tokens[declaration.first].file_index;
    if (is_kept || is_other_file) text += tokens.format_marker(declaration.first);
    if (!is_kept) continue;
    text += declaration.kind == Declaration::Kind::function
                ? format_prototype(tokens, declaration, dialect)
                : tokens.join_tokens(declaration.first, declaration.last) + '\n';
  }
  return text;
}

// The host's builtins may refer to a type by its name, so only unused functions are left out.
std::string format_for_host(const TokenList& tokens, const std::vector<Declaration>& region) {
  std::string text;
  for (const Declaration& declaration : region) {
    if (declaration.kind == Declaration::Kind::function && !declaration.is_for_host) continue;
    text += tokens.format_marker(declaration.first);
    text.append(tokens.get_text(declaration.first, declaration.last)) += '\n';
  }
  return text;
}

}  // namespace

void declare_used_intrinsics(const TokenList& tokens, const Dialect& dialect, Rewriter& rewriter) {
  const std::vector<bool> is_intrinsics_header = find_intrinsics_headers(tokens);
  if (std::ranges::none_of(is_intrinsics_header, std::identity())) return;
  const IntrinsicsIndex index(tokens, is_intrinsics_header);
  for (const std::vector<Declaration>& region : index.get_regions()) {
    const size_t first = region.front().first;
    const size_t last = region.back().last;
    std::string text = format_for_front_end(tokens, region, dialect);
    if (!dialect.is_device_pass) text = attach_host_text(text, format_for_host(tokens, region));
    rewriter.replace_text(tokens.get_text(first, last), '\n' + text + tokens.format_marker(last));
  }
}

}  // namespace cudahost
