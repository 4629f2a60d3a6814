#include "shim/gnu/function_attributes.hpp"

#include <algorithm>
#include <unordered_map>

#include "shim/text/declarations.hpp"

namespace cudahost {
namespace {

// The token index of an attribute's name, by the name of the function or alias whose type has that attribute.
using AttributeIndices = std::unordered_map<std::string_view, size_t>;

void add_attributed_function(const TokenList& tokens, TokenRange attribute, size_t keyword,
                             AttributeIndices& functions) {
  // The standard's [[noreturn]] is no part of the type.
  if (tokens[attribute.first] == "[" && tokens[keyword - 1] != "::") return;
  const size_t start = find_statement_start(tokens, attribute.first);
  const size_t end = std::min(find_first_from(tokens, start, {";", "{"}), tokens.size());
  const bool is_nothrow = tokens[keyword].text.contains("nothrow");
  if (is_nothrow && find_outside_brackets(tokens, start, {"noexcept", "throw", ";", "{"}) < end) return;
  for (size_t name = start; (name = skip_attributes(tokens, name)) < end; ++name) {
    if (tokens[name + 1] != "(") continue;
    if (tokens[name].is_identifier()) functions.emplace(tokens[name].text, keyword);
    return;
  }
}

AttributeIndices find_attributed_functions(const TokenList& tokens, const Dialect& dialect) {
  AttributeIndices functions;
  for (size_t index = 0; index < tokens.size(); ++index) {
    const auto end = tokens[index].is_one_of({"__attribute__", "__attribute", "["}) ? find_attribute_end(tokens, index)
                                                                                    : std::nullopt;
    for (size_t keyword = index; end && keyword < *end; ++keyword) {
      if (tokens[keyword].is_one_of({"noreturn", "__noreturn__"}) ||
          (dialect.standard_year >= 2017 && tokens[keyword].is_one_of({"nothrow", "__nothrow__"})))
        add_attributed_function(tokens, {index, *end}, keyword, functions);
    }
    index = end.value_or(index);
  }
  return functions;
}

// The last token of the `decltype(name)` or `decltype(&name)` at `keyword`; kNone for another operand.
size_t find_named_decltype_end(const TokenList& tokens, size_t keyword) {
  size_t end = keyword + (tokens[keyword + 2] == "&" ? 3 : 2);
  while (tokens[end].is_identifier() || tokens[end] == "::") ++end;
  return tokens[keyword + 1] == "(" && tokens[end] == ")" ? end : TokenList::kNone;
}

bool is_template_argument(const TokenList& tokens, size_t first) {
  size_t opening = first - 1;
  if (tokens[opening] == ",") {
    const size_t start = find_statement_start(tokens, first);
    for (opening = start; opening < first; ++opening) {
      if (tokens[opening] == "<" && find_closing_angle(tokens, opening) > first) break;
    }
  }
  return tokens[opening] == "<" && find_closing_angle(tokens, opening) != TokenList::kNone &&
         !tokens[opening - 1].is_one_of({"template", "static_cast", "reinterpret_cast", "const_cast"});
}

// The name that `using name = type;` or `typedef type name;` declares; empty if `type` is in no such declaration.
std::string_view find_alias_name(const TokenList& tokens, TokenRange type) {
  if (tokens[type.first - 1] == "=" && tokens[type.first - 3] == "using") return tokens[type.first - 2].text;
  return tokens[type.first - 1] == "typedef" ? tokens[find_first_from(tokens, type.last, {";"}) - 1].text : "";
}

}  // namespace

void drop_nothrow_attributes(const TokenList& tokens, Rewriter& rewriter) {
  for (size_t index = 0; index < tokens.size(); ++index) {
    if (tokens.get_files()[tokens[index].file_index].is_system) continue;
    const bool is_bracketed = tokens[index] == "[" && tokens[index + 1] == "[";
    if (!is_bracketed && !tokens[index].is_one_of({"__attribute__", "__attribute"})) continue;
    const size_t end = tokens.find_matching_bracket(is_bracketed ? index : index + 1);
    for (; index < end && index < tokens.size(); ++index) {
      if (!tokens[index].is_one_of({"nothrow", "__nothrow__"})) continue;
      rewriter.replace_tokens(tokens[index - 1] == "::" ? index - 2 : index, index, "");
    }
  }
}

void reject_attributed_function_types(const TokenList& tokens, const Dialect& dialect, Rewriter& rewriter) {
  const AttributeIndices functions = find_attributed_functions(tokens, dialect);
  AttributeIndices aliases;
  for (size_t first = 0; first < tokens.size(); ++first) {
    if (tokens.get_files()[tokens[first].file_index].is_system) continue;
    const bool is_decltype = tokens[first].is_one_of({"decltype", "__decltype", "__typeof__", "typeof"});
    const size_t last = is_decltype ? find_named_decltype_end(tokens, first) : first;
    const AttributeIndices& names = is_decltype ? functions : aliases;
    const auto entry = names.find(tokens[is_decltype ? last - 1 : first].text);
    if (entry == names.end()) continue;
    // Task::exit is not the C library's function.
    const bool is_system_function = tokens.get_files()[tokens[entry->second].file_index].is_system;
    if (is_decltype && is_system_function && tokens[last - 2] == "::" && tokens[last - 3].is_identifier() &&
        tokens[last - 3] != "std")
      continue;
    const size_t keyword = entry->second;
    if (const auto alias = find_alias_name(tokens, {first, last}); !alias.empty()) aliases.emplace(alias, keyword);
    if (!is_template_argument(tokens, first)) continue;
    rewriter.report_error(first,
                          fmt::format("to clang, the attribute '{}' is part of the type '{}', and nvcc would lose it "
                                      "in this template argument: write the function's type out",
                                      tokens[keyword].text, tokens.join_tokens(first, last)));
  }
}

}  // namespace cudahost
