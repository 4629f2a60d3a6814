#include "shim/msvc/function_index.hpp"

#include <algorithm>
#include <array>

#include "shim/text/declarations.hpp"

namespace cudahost {
namespace {

constexpr std::array<std::string_view, 5> kSdkDirectories{"/ucrt/", "/ucrt/sys/", "/um/", "/shared/", "/winrt/"};

class FunctionIndexer {
 public:
  explicit FunctionIndexer(const TokenList& tokens) : tokens_(tokens), is_library_file_(find_library_files(tokens)) {}

  FunctionIndex make_index() {
    add_scope(0, tokens_.size(), {});
    return std::move(index_);
  }

 private:
  // `context` has the scope of the tokens in [`begin`, `end`), and whether they are members or templated.
  void add_scope(size_t begin, size_t end, const IndexedFunction& context) {
    std::vector<size_t>* starts = context.is_member ? nullptr : &index_.declaration_starts[context.scope];
    for (size_t first = begin; first < end; ++first) {
      if (tokens_[first].kind == TokenKind::directive || tokens_[first] == ";") continue;
      IndexedFunction declaration = context;
      declaration.first = first;
      declaration.head_end = find_outside_brackets(tokens_, first, {"{", ";"});
      if (declaration.head_end >= end) return;
      const bool has_body = tokens_[declaration.head_end] == "{";
      declaration.last = has_body ? tokens_.find_matching_bracket(declaration.head_end) : declaration.head_end;
      if (declaration.last >= end) return;
      if (starts != nullptr) starts->push_back(first);
      first = declaration.last;
      add_declaration(std::move(declaration));
    }
  }

  void add_declaration(IndexedFunction declaration) {
    const size_t head_end = declaration.head_end;
    const bool has_body = tokens_[head_end] == "{";
    const bool is_linkage_block = tokens_[head_end - 2] == "extern" && tokens_[head_end - 1].kind == TokenKind::literal;
    if (has_body && (is_linkage_block || !find_tokens(tokens_, "namespace", declaration.first, head_end).empty())) {
      declaration.scope += tokens_.join_tokens(declaration.first, head_end - 1) + '{';
      add_scope(head_end + 1, declaration.last, declaration);
      return;
    }
    if (is_library_file_[tokens_[head_end].file_index]) return;
    for (const size_t keyword : find_tokens(tokens_, "template", declaration.first, head_end)) {
      if (tokens_[keyword + 1] == "<" && tokens_[keyword + 2] != ">") declaration.is_templated = true;
    }
    declaration.name = find_function_name(declaration.first, head_end);
    if (declaration.name != TokenList::kNone) {
      index_.functions.push_back(std::move(declaration));
    } else if (has_body && find_class_key(tokens_, declaration.last + 1)) {
      declaration.is_member = true;
      add_scope(head_end + 1, declaration.last, declaration);
    }
  }

  // The token before the first parameter list in [`first`, `end`); kNone when there is none.
  [[nodiscard]] size_t find_function_name(size_t first, size_t end) const {
    first = skip_declaration_prefix(tokens_, first).value_or(first);
    for (size_t index = first; (index = skip_attributes(tokens_, index)) < end; ++index) {
      if (tokens_[index + 1] == "(") return index;
    }
    return TokenList::kNone;
  }

  const TokenList& tokens_;
  std::vector<bool> is_library_file_;
  FunctionIndex index_;
};

}  // namespace

std::vector<bool> find_library_files(const TokenList& tokens) {
  Strings directories{"/lib/clang/"};
  std::vector<bool> is_library_file;
  for (const MarkedFile& file : tokens.get_files()) {
    const std::string path = to_lower_ascii(replace_all(replace_all(file.quoted_name, R"(\\)", "/"), R"(\)", "/"));
    const std::string directory = path.substr(0, path.rfind('/') + 1);
    if (path.ends_with("/cuda_runtime.h") || path.ends_with("/vcruntime.h")) directories.push_back(directory);
    const bool is_sdk = file.is_system && std::ranges::any_of(kSdkDirectories, [&](std::string_view name) {
                          return directory.ends_with(name);
                        });
    is_library_file.push_back(
        is_sdk || std::ranges::any_of(directories, [&](const std::string& known) { return path.contains(known); }));
  }
  return is_library_file;
}

FunctionIndex index_functions(const TokenList& tokens) { return FunctionIndexer(tokens).make_index(); }

}  // namespace cudahost
