#include "shim/msvc/bit_fields.hpp"

#include <ranges>
#include <unordered_set>

#include "shim/msvc/function_index.hpp"
#include "shim/text/declarations.hpp"

namespace cudahost {
namespace {

// Unlike an access specifier, a base clause, a constructor's initializers and a conditional expression.
bool is_width_colon(const TokenList& tokens, size_t colon) {
  const Token& name = tokens[colon - 1];
  const Token& type = tokens[find_previous_token(tokens, colon - 1)];
  if (!name.is_identifier() || name.is_one_of({"public", "protected", "private", "final", "noexcept", "int", "long"}))
    return false;
  if (!type.is_identifier() && !type.is_one_of({",", ">", ")"})) return false;
  return !type.is_one_of({"struct", "class", "union", "enum"}) &&
         find_tokens(tokens, "?", find_statement_start(tokens, colon), colon).empty();
}

// `open_brackets` enclose the declaration, outermost first. Returns false if they do not end in a class.
bool locate_class(const TokenList& tokens, const TokenIndices& open_brackets, BitField& field) {
  for (const size_t brace : open_brackets | std::views::reverse) {
    const size_t end = tokens[brace] == "{" ? tokens.find_matching_bracket(brace) : TokenList::kNone;
    const auto key = end == TokenList::kNone ? std::nullopt : find_class_key(tokens, end + 1);
    if (!key) break;
    field.class_body = {brace, end};
    const size_t name = skip_attributes(tokens, *key + 1);
    if (tokens[name].is_identifier()) field.class_name = name;
    if (tokens[name].is_identifier() || tokens[end + 1] != ";") break;
  }
  return field.class_body.last != 0;
}

// By its own name, or by a declarator after its body, as in `typedef struct { ... } Name;`.
bool is_class_named(const TokenList& tokens, const BitField& field, const std::unordered_set<std::string_view>& names) {
  if (field.class_name != TokenList::kNone && names.contains(tokens[field.class_name].text)) return true;
  for (size_t index = field.class_body.last + 1; index < tokens.size() && tokens[index] != ";"; ++index) {
    if (tokens[index].is_identifier() && names.contains(tokens[index].text)) return true;
  }
  return false;
}

}  // namespace

BitFieldsByName find_bit_fields(const TokenList& tokens) {
  const std::vector<bool> is_library_file = find_library_files(tokens);
  std::unordered_set<std::string_view> user_names;
  for (size_t index = 0; index < tokens.size(); ++index) {
    if (!is_library_file[tokens[index].file_index]) user_names.insert(tokens[index].text);
  }
  BitFieldsByName fields;
  TokenIndices open_brackets;
  for (size_t index = 0; index < tokens.size(); ++index) {
    const Token& token = tokens[index];
    if (token.is_one_of({"(", "[", "{"})) open_brackets.push_back(index);
    if (token.is_one_of({")", "]", "}"}) && !open_brackets.empty()) open_brackets.pop_back();
    if (token != ":" || !is_width_colon(tokens, index)) continue;
    BitField field{.width = {index + 1, find_outside_brackets(tokens, index + 1, {",", ";", "=", "{"}) - 1},
                   .terminator = find_outside_brackets(tokens, index + 1, {";"})};
    field.is_const = !find_tokens(tokens, "const", find_statement_start(tokens, index), index).empty();
    if (field.terminator == TokenList::kNone || !locate_class(tokens, open_brackets, field)) continue;
    // The SDK's fields have common names, such as Type, with several widths.
    if (!is_library_file[token.file_index] || is_class_named(tokens, field, user_names))
      fields[tokens[index - 1].text].push_back(field);
  }
  return fields;
}

std::vector<TokenRange> find_member_scopes(const TokenList& tokens, const BitField& field) {
  std::vector<TokenRange> scopes{field.class_body};
  if (field.class_name == TokenList::kNone) return scopes;
  for (const size_t mention : find_tokens(tokens, tokens[field.class_name].text, field.class_body.last)) {
    const bool is_base = tokens[mention - 1].is_one_of({":", ",", "public", "protected", "private", "virtual"});
    if (!is_base && !tokens[mention + 1].is_one_of({"::", "<"})) continue;
    const size_t brace = find_outside_brackets(tokens, mention, {"{", ";"});
    if (tokens[brace] == "{") scopes.push_back({brace, tokens.find_matching_bracket(brace)});
  }
  return scopes;
}

}  // namespace cudahost
