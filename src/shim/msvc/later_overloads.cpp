#include "shim/msvc/later_overloads.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <unordered_map>

#include "base/lists.hpp"
#include "shim/msvc/function_index.hpp"
#include "shim/text/declarations.hpp"
#include "shim/text/translation.hpp"

namespace cudahost {
namespace {

// Argument-dependent lookup finds no function through these types.
bool is_fundamental_type_token(const Token& token) {
  return token.is_one_of({"void",     "bool",      "char",     "short",   "int",      "long",     "float",
                          "double",   "signed",    "unsigned", "const",   "volatile", "*",        "&",
                          "size_t",   "ptrdiff_t", "int8_t",   "uint8_t", "int16_t",  "uint16_t", "int32_t",
                          "uint32_t", "int64_t",   "uint64_t", "std",     "::"});
}

// Finds the device functions that are declared after a template which calls their name.
class LaterOverloadFinder {
 public:
  explicit LaterOverloadFinder(const TokenList& tokens) : tokens_(tokens), index_(index_functions(tokens)) {
    for (const IndexedFunction& function : index_.functions) {
      if (!has_in_head(function, "__device__")) continue;
      if (!function.is_member) add_overload(function);
      if (is_delayed(function) && has_in_head(function, "__host__")) add_calls(function);
    }
  }

  void declare_all(Rewriter& rewriter) const {
    for (const DeclarableOverload& overload : declarable_overloads_) declare_overload(overload, rewriter);
  }

  // The names of those that cannot be declared earlier, since they have other types than fundamental ones.
  [[nodiscard]] const Strings& get_undeclared_names() const { return undeclared_names_; }

 private:
  struct DeclarableOverload {
    const IndexedFunction* function = nullptr;
    const IndexedFunction* caller = nullptr;
    bool has_earlier_overload = false;
  };

  [[nodiscard]] bool has_in_head(const IndexedFunction& function, std::string_view spelling) const {
    return !find_tokens(tokens_, spelling, function.first, function.name).empty();
  }

  // clang needs the body of a constexpr function, and of one with a deduced return type, at once.
  [[nodiscard]] bool is_delayed(const IndexedFunction& function) const {
    const bool has_deduced_type =
        has_in_head(function, "auto") && find_tokens(tokens_, "->", function.name, function.head_end).empty();
    return function.is_templated && !has_in_head(function, "constexpr") && !has_deduced_type;
  }

  [[nodiscard]] bool is_call(size_t index) const {
    return tokens_[index].is_identifier() && tokens_[index + 1] == "(" && !tokens_[index - 1].is_one_of({".", "->"});
  }

  void add_calls(const IndexedFunction& function) {
    for (size_t index = function.head_end; index < function.last; ++index) {
      if (is_call(index)) first_callers_[tokens_[index].text].try_emplace(function.scope, &function);
    }
  }

  // The first template so far, in the scope of `function` or a nested one, that calls its name.
  [[nodiscard]] const IndexedFunction* find_first_caller(const IndexedFunction& function) const {
    const auto callers = first_callers_.find(tokens_[function.name].text);
    if (callers == first_callers_.end()) return nullptr;
    const IndexedFunction* first = nullptr;
    for (const auto& [scope, caller] : callers->second) {
      if (scope.starts_with(function.scope) && (first == nullptr || caller->first < first->first)) first = caller;
    }
    return first;
  }

  // The parameter types without names; empty if the signature has another type than a fundamental one.
  [[nodiscard]] std::optional<std::string> format_parameter_types(const IndexedFunction& function) const {
    for (size_t index = function.first; (index = skip_attributes(tokens_, index)) < function.name; ++index) {
      if (!is_fundamental_type_token(tokens_[index]) &&
          !tokens_[index].is_one_of({"static", "extern", "inline", "__inline", "__forceinline", "constexpr"}))
        return std::nullopt;
    }
    std::string types;
    const size_t end = tokens_.find_matching_bracket(function.name + 1);
    for (size_t index = function.name + 2; index < end && end != TokenList::kNone; ++index) {
      const Token& token = tokens_[index];
      if (token == "=") index = std::min(find_outside_brackets(tokens_, index, {","}), end) - 1;
      if (is_fundamental_type_token(token) || token == ",") {
        if (!token.is_one_of({"const", "int", "std", "::"})) types.append(token.text) += ' ';
      } else if (token != "=" && !is_parameter_name(index)) {
        return std::nullopt;
      }
    }
    return types;
  }

  [[nodiscard]] bool is_parameter_name(size_t index) const {
    return tokens_[index + 1].is_one_of({",", ")", "="}) && !tokens_[index - 1].is_one_of({"const", "::"}) &&
           is_fundamental_type_token(tokens_[index - 1]);
  }

  // Whether a declaration with the same parameter list precedes `caller`.
  [[nodiscard]] bool is_declared_before(const IndexedFunction& function, const IndexedFunction& caller) const {
    const auto format_parameters = [&](const IndexedFunction& declaration) {
      return tokens_.join_tokens(declaration.name, tokens_.find_matching_bracket(declaration.name + 1));
    };
    const auto earlier = other_overloads_.find(function.scope + std::string(tokens_[function.name].text));
    return earlier != other_overloads_.end() && std::ranges::any_of(earlier->second, [&](const IndexedFunction* other) {
             return other->first <= caller.first && tokens_[other->head_end] == ";" &&
                    format_parameters(*other) == format_parameters(function);
           });
  }

  void add_overload(const IndexedFunction& function) {
    const auto types = function.is_templated ? std::nullopt : format_parameter_types(function);
    const std::string_view name = tokens_[function.name].text;
    std::set<std::string>& overloads = overloads_[function.scope + std::string(name)];
    const IndexedFunction* caller = find_first_caller(function);
    if (!types && caller != nullptr && !is_declared_before(function, *caller))
      append_unique(undeclared_names_, std::string(name));
    if (!types) other_overloads_[function.scope + std::string(name)].push_back(&function);
    if (!overloads.insert(types.value_or("other")).second || !types || caller == nullptr) return;
    declarable_overloads_.push_back({&function, caller, overloads.size() > 1});
  }

  void declare_overload(const DeclarableOverload& overload, Rewriter& rewriter) const {
    const IndexedFunction& function = *overload.function;
    const IndexedFunction* caller = overload.caller;
    const std::vector<size_t>& starts = index_.declaration_starts.at(function.scope);
    const size_t position = *std::prev(std::ranges::upper_bound(starts, caller->first));
    if (can_declare_at(position, function)) {
      rewriter.insert_lines_before(position, format_prototype(function));
    } else if (overload.has_earlier_overload && caller->scope == function.scope) {
      rewriter.report_error(
          function.name,
          fmt::format("the template at line {} calls '{}' before this overload is declared, so clang-cl would find the "
                      "overload and the device would not: declare it before the template, or use /permissive-",
                      tokens_[caller->name].line, tokens_[function.name].text));
    }
  }

  // Without GNU attributes, which another pass translates in the original declaration.
  [[nodiscard]] std::string format_prototype(const IndexedFunction& function) const {
    std::string prototype;
    for (size_t index = function.first; index < function.head_end; ++index) {
      const auto attribute_end = tokens_[index] == "__declspec" ? std::nullopt : find_attribute_end(tokens_, index);
      if (attribute_end) index = *attribute_end;
      if (!attribute_end) prototype += tokens_[index].text;
      if (!tokens_.get_gap_after(index).empty()) prototype += ' ';
    }
    return prototype + ";\n";
  }

  [[nodiscard]] bool can_declare_at(size_t position, const IndexedFunction& function) const {
    for (size_t index = function.first; index < function.head_end; ++index) {
      const Token& token = tokens_[index];
      // A default argument may be given only once, and a typedef may come from a later header.
      if (token == "=") return false;
      if (is_fundamental_type_token(token) && token.text.ends_with("_t") &&
          find_last_before(tokens_, position, {token.text}) == TokenList::kNone)
        return false;
    }
    return std::ranges::all_of(find_tokens(tokens_, tokens_[function.name].text, position, function.first),
                               [&](size_t use) { return is_independent_of_position(use); });
  }

  // True for another overload's declaration, and for a use in a body that clang parses at the end of the file.
  [[nodiscard]] bool is_independent_of_position(size_t use) const {
    const auto function = std::ranges::lower_bound(index_.functions, use, {}, &IndexedFunction::last);
    if (function == index_.functions.end()) return false;
    return use == function->name || (use > function->head_end && is_delayed(*function));
  }

  const TokenList& tokens_;
  FunctionIndex index_;
  // By the name that they call, then by their scope.
  std::unordered_map<std::string_view, std::map<std::string_view, const IndexedFunction*>> first_callers_;
  std::map<std::string, std::set<std::string>> overloads_;  // the parameter types so far, by scope and name
  std::map<std::string, std::vector<const IndexedFunction*>> other_overloads_;  // those of other types, likewise
  std::vector<DeclarableOverload> declarable_overloads_;
  Strings undeclared_names_;
};

}  // namespace

bool delays_template_parsing(const ClCall& call) {
  bool is_delayed = parse_standard_year("c++" + call.find_value("std:c++").value_or("14")) < 2020;
  if (call.find_value("permissive") == "-") is_delayed = false;
  for (const std::string& argument : call.arguments) {
    if (argument == "-Zc:twoPhase" || argument.ends_with("-fno-delayed-template-parsing")) is_delayed = false;
    if (argument == "-Zc:twoPhase-" || argument.ends_with("-fdelayed-template-parsing")) is_delayed = true;
  }
  return is_delayed;
}

void declare_later_overloads(const TokenList& tokens, Rewriter& rewriter) {
  LaterOverloadFinder(tokens).declare_all(rewriter);
}

Strings list_undeclared_overloads(const TokenList& tokens) {
  return LaterOverloadFinder(tokens).get_undeclared_names();
}

}  // namespace cudahost
