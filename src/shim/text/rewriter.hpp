#pragma once

#include <deque>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "shim/text/definitions.hpp"
#include "shim/text/tokens.hpp"

namespace cudahost {

// Collects what the passes over one token list produce: edits, errors, and the definitions that the edits use.
class Rewriter {
 public:
  explicit Rewriter(const TokenList& tokens) : tokens_(tokens) {}

  // `range` is a part of the token list's text. An edit inside the range of another edit is discarded.
  void replace_text(std::string_view range, std::string replacement);
  // Keeps the line ends and line markers in `range`, so that later tokens keep their location.
  void replace_keeping_lines(std::string_view range, std::string replacement);
  // The same for the tokens from `first` to `last`.
  void replace_tokens(size_t first, size_t last, std::string replacement);
  void replace_token(size_t index, std::string replacement) { replace_tokens(index, index, std::move(replacement)); }
  void insert_before(size_t index, std::string_view text);
  void insert_after(size_t index, std::string_view text);
  // `text` consists of whole lines. The token keeps its location.
  void insert_lines_before(size_t index, std::string_view text);

  void require_definition(std::string_view name) { required_definitions_.emplace(name); }
  // For a definition that only this file has. Adding one of the same name again has no effect.
  void add_definition(Definition definition);
  // Returns the name of a function that the front end reads as `declaration`. For the host it is a macro, which
  // expands a call to `host_tokens`.
  std::string add_host_macro(std::string_view host_tokens, std::string_view declaration);
  [[nodiscard]] const Definitions& get_added_definitions() const { return added_definitions_; }
  [[nodiscard]] const std::set<std::string, std::less<>>& get_required_definitions() const {
    return required_definitions_;
  }

  // Worded as a compiler's error at the file and line of token `index`.
  void report_error(size_t index, std::string_view message);
  [[nodiscard]] const Strings& get_errors() const { return errors_; }

  [[nodiscard]] bool has_edits() const { return !edits_.empty(); }
  [[nodiscard]] std::string apply_edits();

 private:
  struct Edit {
    size_t offset = 0;
    size_t size = 0;
    std::string replacement;
  };

  const TokenList& tokens_;
  std::deque<Edit> edits_;  // insertions at one offset are applied in this order
  std::set<std::string, std::less<>> required_definitions_;
  Definitions added_definitions_;
  Strings errors_;
};

}  // namespace cudahost
