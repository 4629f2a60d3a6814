#include "shim/msvc/bit_field_promotion.hpp"

#include <algorithm>
#include <optional>
#include <ranges>
#include <set>

#include "shim/msvc/bit_field_definitions.hpp"
#include "shim/msvc/bit_fields.hpp"
#include "shim/msvc/function_index.hpp"
#include "shim/msvc/operands.hpp"

namespace cudahost {
namespace {

// How a width compares with that of int.
enum class WidthClass : std::uint8_t { narrow, equal, wide };

class BitFieldPromoter {
 public:
  BitFieldPromoter(const TokenList& tokens, BitFieldsByName fields, Rewriter& rewriter)
      : tokens_(tokens), fields_(std::move(fields)), rewriter_(rewriter), index_(index_functions(tokens)) {}

  void promote_all() {
    const std::vector<bool> is_library_file = find_library_files(tokens_);
    for (size_t name = 0; name < tokens_.size(); ++name) {
      if (is_library_file[tokens_[name].file_index]) continue;
      if (tokens_[name] == "auto") check_bindings(name);
      if (fields_.contains(tokens_[name].text) && may_name_member(name) && may_run_on_device(name)) add_use(name);
    }
    pair_alternatives();
    // An enclosing operand has a later name, and its cast must start first.
    for (const Operand& operand : operands_ | std::views::reverse) {
      if (!operand.is_modified) promote_operand(operand);
    }
  }

 private:
  struct Operand {
    TokenRange member;                      // the postfix expression that names it
    TokenRange expression;                  // with the assignments and prefix increments whose result it is
    TokenRange extent;                      // with the parentheses and comma operators around those
    std::optional<TokenRange> alternative;  // the other branch of a conditional expression, if that is an Operand too
    bool is_modified = false;               // as the result of that conditional expression
  };

  void add_use(size_t name) {
    const size_t first = find_postfix_expression_start(tokens_, name);
    if (first == TokenList::kNone) return;
    Operand operand{{first, name}, {first, name}, include_grouping(tokens_, {first, name})};
    while (const auto modification = find_modification(tokens_, operand.extent)) {
      if (modification->last != operand.extent.last && tokens_[operand.extent.last + 1].is_one_of({"/", "%"}))
        convert_divisor(operand.member, {operand.extent.last + 3, modification->last});
      operand.expression = *modification;
      operand.extent = include_grouping(tokens_, *modification);
    }
    if (is_labeled_statement(operand.extent)) return;
    if (is_arithmetic_operand(tokens_, operand.extent) || is_printf_argument(tokens_, operand.extent))
      operands_.push_back(operand);
  }

  [[nodiscard]] bool is_labeled_statement(TokenRange expression) const {
    return tokens_[expression.first - 1] == ":" && tokens_[expression.last + 1] == ";" &&
           tokens_[find_last_before(tokens_, expression.first, {"?", ";"})] != "?";
  }

  void pair_alternatives() {
    std::map<size_t, Operand*> first_branches;  // by the index of the token after their colon
    for (Operand& operand : operands_) {
      const auto [first, last] = operand.extent;
      if (tokens_[first - 1] == "?" && tokens_[last + 1] == ":") first_branches[last + 2] = &operand;
      const auto branch = first_branches.find(first);
      if (branch == first_branches.end() || !tokens_[last + 1].is_one_of({")", "]", "}", ",", ";", ":"})) continue;
      operand.alternative = branch->second->expression;
      branch->second->alternative = operand.expression;
      operand.is_modified = branch->second->is_modified =
          tokens_[last + 1] == ")" && find_modification(tokens_, {tokens_.find_matching_bracket(last + 1), last + 1});
    }
  }

  [[nodiscard]] const IndexedFunction* find_enclosing_function(size_t index) const {
    const auto function = std::ranges::lower_bound(index_.functions, index, {}, &IndexedFunction::last);
    return function != index_.functions.end() && function->name < index ? &*function : nullptr;
  }

  // A kernel's signature must be spelled as in the host's pass.
  bool may_run_on_device(size_t index) {
    const IndexedFunction* function = find_enclosing_function(index);
    if (function == nullptr || tokens_[function->head_end] == ";") return true;
    const auto [entry, is_new] = device_markers_.try_emplace(function);
    for (size_t marker = function->first; is_new && marker < function->last && entry->second.empty(); ++marker) {
      if (tokens_[marker].is_one_of({"__device__", "__global__", "constexpr"})) entry->second = tokens_[marker].text;
    }
    return !entry->second.empty() && (entry->second != "__global__" || index > function->head_end);
  }

  // As in `int red` and `Pixel* red;`, and unlike `return red` and `return scale * red;`.
  [[nodiscard]] bool is_declarator(size_t name, const IndexedFunction& function) const {
    if (is_operand_name(tokens_[name - 1])) return true;
    if (!tokens_[name - 1].is_one_of({"*", "&", ">"})) return false;
    const size_t start = find_last_before(tokens_, name, {";", "{", "}"});
    return name < function.head_end || find_first_from(tokens_, start, {"return", "=", "(", "[", "?"}) > name;
  }

  // Whether the token `name` would mean the same after `this->`.
  [[nodiscard]] bool is_implicit_member(size_t name) const {
    const IndexedFunction* function = find_enclosing_function(name);
    if (tokens_[name - 1] == "::" || function == nullptr || name < function->head_end) return false;
    if (!function->is_member && tokens_[function->name - 1] != "::") return false;
    if (find_first_from(tokens_, function->first, {"static", "friend", "{"}) < function->name) return false;
    return std::ranges::none_of(find_tokens(tokens_, tokens_[name].text, function->name, name + 1),
                                [&](size_t use) { return is_declarator(use, *function); });
  }

  bool may_name_member(size_t name) {
    if (tokens_[name - 1].is_one_of({".", "->"})) return true;
    const auto [entry, is_new] = member_scopes_.try_emplace(tokens_[name].text);
    if (is_new) {
      for (const BitField& field : fields_.at(entry->first)) append(entry->second, find_member_scopes(tokens_, field));
    }
    const auto contains_name = [&](TokenRange scope) { return scope.first < name && name < scope.last; };
    return std::ranges::any_of(entry->second, contains_name) && is_implicit_member(name);
  }

  [[nodiscard]] std::string format_object(TokenRange operand) const {
    if (operand.first == operand.last) return "*this";
    const std::string prefix = tokens_.join_tokens(operand.first, operand.last - 2);
    return tokens_[operand.last - 1] == "." ? prefix : '*' + prefix;
  }

  // A width that is not a decimal literal is asserted to be narrow.
  WidthClass classify_width(const BitField& field) {
    const std::string width = tokens_.join_tokens(field.width.first, field.width.last);
    const auto words = split(width, "() uU");
    if (words.size() == 1 && words[0].size() <= 2 && words[0].find_first_not_of("0123456789") == std::string::npos) {
      const int bit_count = std::stoi(std::string(words[0]));
      if (bit_count < 32) return WidthClass::narrow;
      return bit_count == 32 ? WidthClass::equal : WidthClass::wide;
    }
    if (asserted_widths_.insert(field.width.first).second) {
      rewriter_.insert_after(field.terminator,
                             fmt::format(R"( static_assert(({}) < 32, "cudahost: for the device to promote this )"
                                         R"(bit-field as clang-cl does, write its width as a decimal literal");)",
                                         width));
    }
    return WidthClass::narrow;
  }

  // The arguments that describe `member` to the templates of bit_field_definitions.cpp: its type as a non-const lvalue,
  // whether it is a bit-field, and whether that is narrow. Returns nothing where it needs no conversion or can get
  // none.
  std::optional<std::string> format_field_arguments(TokenRange member) {
    const std::string_view name = tokens_[member.last].text;
    std::set<WidthClass> widths;
    for (const BitField& field : fields_.at(name)) widths.insert(classify_width(field));
    if (widths == std::set{WidthClass::wide}) return std::nullopt;
    if (widths.size() > 1 || std::ranges::any_of(fields_.at(name), &BitField::is_const)) {
      const std::string cause =
          widths.size() > 1
              ? fmt::format("the bit-fields named '{}' have widths that clang-cl promotes differently", name)
              : fmt::format("clang-cl promotes the const bit-field '{}'", name);
      rewriter_.report_error(member.last,
                             cause + ", which the device cannot follow: convert this operand with static_cast");
      return std::nullopt;
    }
    rewriter_.add_definition(get_bit_field_definition());
    const std::string lvalue = fmt::format("::{}_mutable({}).{}", kPromotedName, format_object(member), name);
    return fmt::format("decltype(({1})), decltype(::{0}_probe({1})), {2}", kPromotedName, lvalue,
                       widths.contains(WidthClass::narrow));
  }

  [[nodiscard]] std::string format_type(TokenRange expression) const {
    return fmt::format("decltype(({}))", tokens_.join_tokens(expression.first, expression.last));
  }

  void promote_operand(const Operand& operand) {
    const auto arguments = format_field_arguments(operand.member);
    if (!arguments) return;
    rewriter_.insert_before(
        operand.expression.first,
        fmt::format(" static_cast<::{}<{}, {}, {}>>(", kPromotedName, format_type(operand.expression), *arguments,
                    operand.alternative ? format_type(*operand.alternative) : "void"));
    rewriter_.insert_after(operand.expression.last, ")");
  }

  // The other compound assignments store the same bits whichever type they compute in.
  void convert_divisor(TokenRange member, TokenRange divisor) {
    const Token& first = tokens_[divisor.first];
    const bool is_positive_int = divisor.first == divisor.last && first.text.size() < 10 &&
                                 first.text.find_first_not_of("0123456789") == std::string_view::npos;
    if (is_positive_int || first == "{") return;
    const auto arguments = format_field_arguments(member);
    if (!arguments) return;
    rewriter_.replace_token(divisor.first - 1, fmt::format("= ::{}_divisor<{}>(", kPromotedName, *arguments));
    rewriter_.insert_after(divisor.last, ")");
  }

  // A structured binding has no name that tells its width, so the build stops where one would need a promotion.
  void check_bindings(size_t auto_keyword) {
    size_t opening = auto_keyword + 1;
    while (tokens_[opening].is_one_of({"const", "&"})) ++opening;
    if (tokens_[opening] != "[" || !tokens_[opening + 1].is_identifier()) return;
    const IndexedFunction* function = find_enclosing_function(opening);
    if (function == nullptr || !may_run_on_device(opening)) return;
    const size_t closing = find_first_from(tokens_, opening, {"]"});
    for (size_t name = opening + 1; name < closing && name < function->last; name += 2) {
      for (const size_t use : find_tokens(tokens_, tokens_[name].text, closing, function->last)) {
        if (is_declarator(use, *function)) break;
        check_binding_use(use);
      }
    }
  }

  void check_binding_use(size_t use) {
    const bool is_capture = tokens_[use - 1] == "&" && tokens_[use - 2].is_one_of({"[", ","});
    if (is_capture || tokens_[use - 1].is_one_of({".", "->", "::"})) return;
    TokenRange extent = include_grouping(tokens_, {use, use});
    const bool is_dividend =
        matches_tokens(tokens_, extent.last + 1, {"/", "="}) || matches_tokens(tokens_, extent.last + 1, {"%", "="});
    while (const auto modification = find_modification(tokens_, extent))
      extent = include_grouping(tokens_, *modification);
    if (!is_dividend && !is_arithmetic_operand(tokens_, extent)) return;
    rewriter_.add_definition(get_bit_field_definition());
    rewriter_.replace_token(use, fmt::format(" (static_cast<void>(sizeof(::{0}_bit_field_binding_needs_a_static_cast<"
                                             "decltype({1})>({1}))), {1})",
                                             kPromotedName, tokens_[use].text));
  }

  const TokenList& tokens_;
  BitFieldsByName fields_;
  Rewriter& rewriter_;
  FunctionIndex index_;
  std::map<const IndexedFunction*, std::string_view> device_markers_;  // the first keyword for device code, if any
  std::map<std::string_view, std::vector<TokenRange>> member_scopes_;
  std::set<size_t> asserted_widths_;
  std::vector<Operand> operands_;  // in the order of their names
};

}  // namespace

void promote_bit_fields(const TokenList& tokens, Rewriter& rewriter) {
  BitFieldsByName fields = find_bit_fields(tokens);
  if (!fields.empty()) BitFieldPromoter(tokens, std::move(fields), rewriter).promote_all();
}

}  // namespace cudahost
