#include "toolchain/preprocessor.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "toolchain/preprocessor_expression.hpp"

namespace cudahost {
namespace {

std::string strip_comments(std::string_view text) {
  std::string result;
  for (size_t slash = text.find('/'); slash != std::string_view::npos; slash = text.find('/')) {
    result += text.substr(0, slash);
    text.remove_prefix(slash);
    size_t length = 1;
    if (text.starts_with("//")) {
      length = text.find('\n');
    } else if (text.starts_with("/*")) {
      length = std::min(text.find("*/", 2), text.size()) + 2;
    } else {
      result += '/';
    }
    text.remove_prefix(std::min(length, text.size()));
  }
  return result.append(text);
}

// One #if, up to its #endif.
struct Conditional {
  bool is_active = false;   // the current branch is compiled, or may be
  bool is_decided = false;  // no later branch is compiled
  std::string unevaluated_condition;
};

// Follows the conditional directives and macro definitions of one header, line by line.
class HeaderReader {
 public:
  explicit HeaderReader(const Macros& macros) : scope_{macros} {}

  void read_line(std::string_view line) {
    std::string_view operand = line.starts_with('#') ? line.substr(1) : "";
    const std::string_view directive = take_identifier(operand);
    const bool is_nested = conditionals_.size() > 1;
    if (directive.starts_with("if")) {
      const Conditional parent = conditionals_.back();
      conditionals_.push_back({.is_decided = !parent.is_active, .unevaluated_condition = parent.unevaluated_condition});
      enter_branch(line, directive, operand);
    } else if (is_nested && directive.starts_with("elif")) {
      enter_branch(line, directive.substr(2), operand);
    } else if (is_nested && directive == "else") {
      enter_branch(line, "if", "1");
    } else if (is_nested && directive == "endif") {
      conditionals_.pop_back();
    } else if (conditionals_.back().is_active && !line.empty()) {
      if (directive == "define" || directive == "undef") update_macro(directive == "define", operand);
      active_lines_.push_back({std::string(line), conditionals_.back().unevaluated_condition});
    }
  }

  std::vector<ActiveLine> take_active_lines() { return std::move(active_lines_); }

 private:
  // `test` is "if", "ifdef" or "ifndef".
  void enter_branch(std::string_view line, std::string_view test, std::string_view operand) {
    Conditional& conditional = conditionals_.back();
    conditional.is_active = false;
    if (conditional.is_decided) return;
    std::string expression(operand);
    if (test != "if") expression.insert(0, test == "ifdef" ? "defined " : "!defined ");
    const auto value = evaluate_expression(expression, scope_);
    conditional.is_decided = value.value_or(0) != 0;
    conditional.is_active = conditional.is_decided || !value;
    if (!value) conditional.unevaluated_condition = line;
  }

  void update_macro(bool is_definition, std::string_view operand) {
    const std::string name(take_identifier(operand));
    scope_.values.erase(name);
    scope_.non_integers.erase(name);
    scope_.possibly_defined.erase(name);
    if (!conditionals_.back().unevaluated_condition.empty()) {
      scope_.possibly_defined.insert(name);
      return;
    }
    if (!is_definition) return;
    const std::string_view token = take_identifier(operand);
    const bool is_one_number = operand.empty() && token.find_first_of("0123456789") == 0;
    const auto value = evaluate_expression(token, {});
    if (is_one_number && value) {
      scope_.values[name] = *value;
    } else {
      scope_.non_integers.insert(name);
    }
  }

  MacroScope scope_;
  std::vector<Conditional> conditionals_{Conditional{.is_active = true, .is_decided = true}};
  std::vector<ActiveLine> active_lines_;
};

}  // namespace

std::expected<long long, std::string> evaluate_condition(std::string_view expression, const Macros& macros) {
  return evaluate_expression(expression, {macros});
}

std::vector<ActiveLine> find_active_lines(std::string_view header, const Macros& macros) {
  HeaderReader reader(macros);
  const std::string text = strip_comments(replace_all(replace_all(header, "\r", ""), "\\\n", ""));
  for (const std::string_view line : split_lines(text)) reader.read_line(trim_whitespace(line));
  return reader.take_active_lines();
}

}  // namespace cudahost
