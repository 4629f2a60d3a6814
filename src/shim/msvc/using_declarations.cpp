#include "shim/msvc/using_declarations.hpp"

#include <map>

namespace cudahost {
namespace {

// Each name of a `using ::name;` that its block goes on to call, with the index of the last such declaration.
std::map<std::string_view, size_t> find_called_global_names(const TokenList& tokens) {
  std::map<std::string_view, size_t> names;
  for (size_t index = 0; index < tokens.size(); ++index) {
    if (tokens[index] != "using" || tokens[index + 1] != "::" || tokens[index + 3] != ";") continue;
    const std::string_view name = tokens[index + 2].text;
    for (size_t use = index + 4; use < tokens.size() && !tokens[use].is_one_of({"}", "using", "namespace"}); ++use) {
      if (tokens[use] == name && tokens[use + 1] == "(") names[name] = index;
    }
  }
  return names;
}

// `::` also finds the names in a linkage block, and those in an inline or unnamed namespace.
bool opens_transparent_scope(const TokenList& tokens, size_t brace) {
  return tokens[brace - 1] == "namespace" || tokens[brace - 2] == "extern" || tokens[brace - 3] == "inline";
}

}  // namespace

void declare_missing_global_functions(const TokenList& tokens, Rewriter& rewriter) {
  std::map<std::string_view, size_t> missing_names = find_called_global_names(tokens);
  std::vector<bool> is_global_scope{true};
  for (size_t index = 0; index < tokens.size() && !missing_names.empty(); ++index) {
    const Token& token = tokens[index];
    if (token == "{") is_global_scope.push_back(is_global_scope.back() && opens_transparent_scope(tokens, index));
    if (token == "}" && is_global_scope.size() > 1) is_global_scope.pop_back();
    if (!is_global_scope.back() || tokens[index + 1].is_one_of({",", ")"})) continue;
    // A using-directive may supply any name.
    const bool is_directive = token == "using" && tokens[index + 1] == "namespace";
    std::erase_if(missing_names,
                  [&](const auto& name) { return index < name.second && (is_directive || token == name.first); });
  }
  for (const auto& name : missing_names) {
    rewriter.add_definition({fmt::format("__cudahost_missing_{}", name.first), Definition::Kind::support,
                             fmt::format("template <class T> void {}(typename T::not_deducible);", name.first)});
  }
}

}  // namespace cudahost
