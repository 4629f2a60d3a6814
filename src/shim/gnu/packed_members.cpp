#include "shim/gnu/packed_members.hpp"

#include <algorithm>
#include <iterator>

#include "shim/text/declarations.hpp"

namespace cudahost {
namespace {

// The size of its result is the alignment that a number or a type stands for in `alignas`.
constexpr const char* kAlignmentDefinition = R"(template <decltype(sizeof 0) N> $ char (&@())[N];
template <class T> $ char (&@())[alignof(T)];)";

class PackingStack {
 public:
  // `fields` are the arguments of a `#pragma pack`.
  void apply_pragma(const std::vector<std::string_view>& fields) {
    if (fields.empty()) limit_ = {};
    const bool has_label = fields.size() > 1 && !is_number(fields[1]);
    if (!fields.empty() && fields[0] == "push") saved_.emplace_back(has_label ? fields[1] : "", limit_);
    if (!fields.empty() && fields[0] == "pop") {
      while (has_label && saved_.size() > 1 && saved_.back().first != fields[1]) saved_.pop_back();
      if (!saved_.empty()) limit_ = saved_.back().second;
      if (!saved_.empty()) saved_.pop_back();
    }
    if (!fields.empty() && is_number(fields.back())) limit_ = fields.back() == "0" ? "" : fields.back();
  }

  // Empty when no pragma is in effect.
  [[nodiscard]] std::string_view get_limit() const { return limit_; }

 private:
  static bool is_number(std::string_view text) { return text.find_first_not_of("0123456789") == std::string::npos; }

  std::string_view limit_;
  std::vector<std::pair<std::string_view, std::string_view>> saved_;  // each label and its limit
};

// Whether the attribute that starts at `attribute` applies to a non-static data member.
bool is_data_member_attribute(const TokenList& tokens, size_t attribute) {
  if (find_class_key(tokens, attribute)) return false;
  const size_t end = find_outside_brackets(tokens, attribute, {";", "{"});
  if (find_outside_brackets(tokens, find_statement_start(tokens, attribute), {"static", "typedef", "using", ";"}) < end)
    return false;
  const size_t closing_brace = find_outside_brackets(tokens, attribute, {"}"});
  return closing_brace != TokenList::kNone && find_class_key(tokens, closing_brace + 1);
}

// `keyword` is the `alignas` or `aligned` before the requested alignment.
void limit_alignment(const TokenList& tokens, size_t keyword, std::string_view limit, Rewriter& rewriter) {
  const bool has_argument = tokens[keyword + 1] == "(";
  const size_t last = has_argument ? tokens.find_matching_bracket(keyword + 1) : keyword;
  if (last == TokenList::kNone) return;
  const std::string argument = has_argument ? tokens.join_tokens(keyword + 2, last - 1) : "16";
  const bool is_alignas = tokens[keyword] == "alignas";
  // Unlike `alignas`, a small `aligned` may be below the type's own alignment, which then applies.
  if (!is_alignas && argument.size() == 1 && (limit.size() > 1 || argument < limit)) return;
  if (is_alignas) rewriter.add_definition({"__cudahost_alignment", Definition::Kind::support, kAlignmentDefinition});
  const std::string request = is_alignas ? fmt::format("sizeof(::__cudahost_alignment< {} >())", argument) : argument;
  // Without `packed`, the front end would keep a type's own alignment above the limit.
  const bool has_namespace = tokens[keyword - 1] == "::";
  const std::string attribute = fmt::format("__packed__, {2}__aligned__(({0}) < {1} ? ({0}) : {1})", request, limit,
                                            has_namespace ? "gnu::" : "");
  rewriter.replace_tokens(keyword, last, is_alignas ? "__attribute__((" + attribute + "))" : attribute);
}

}  // namespace

void limit_packed_alignments(const TokenList& tokens, Rewriter& rewriter) {
  PackingStack packing;
  for (size_t index = 0; index < tokens.size(); ++index) {
    if (tokens[index].kind == TokenKind::directive) {
      const auto fields = split(tokens[index].text, "#(), \t\r");
      if (fields.size() > 1 && fields[0] == "pragma" && fields[1] == "pack")
        packing.apply_pragma({std::next(fields.begin(), 2), fields.end()});
    }
    const auto end = packing.get_limit().empty() ? std::nullopt : find_attribute_end(tokens, index);
    for (size_t keyword = index; end && keyword < *end; ++keyword) {
      if (tokens[keyword].is_one_of({"alignas", "aligned", "__aligned__"}) && is_data_member_attribute(tokens, index))
        limit_alignment(tokens, keyword, packing.get_limit(), rewriter);
    }
    index = end.value_or(index);
  }
}

}  // namespace cudahost
