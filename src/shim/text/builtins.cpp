#include "shim/text/builtins.hpp"

#include <algorithm>
#include <deque>
#include <functional>
#include <unordered_map>
#include <unordered_set>

#include "shim/text/host_text.hpp"

namespace cudahost {
namespace {

using DefinitionKind = Definition::Kind;
constexpr std::string_view kRenamingPrefix = "__cudahost";

bool is_trait(const Definition& definition) {
  return definition.kind == DefinitionKind::trait || definition.kind == DefinitionKind::checked_trait;
}

bool is_template(const Definition& definition) {
  return is_trait(definition) || definition.kind == DefinitionKind::alias_template;
}

// As in `int name(`, and unlike `return name(`.
bool is_declared_at(const TokenList& tokens, size_t index) {
  const Token& previous = tokens[index - 1];
  if (previous == ")") return tokens[tokens.find_matching_bracket(index - 1) - 1] == "__declspec";
  if (previous.is_one_of({"*", "&"})) return tokens[index - 2].is_one_of({"void", "char", "const", "*"});
  return previous.is_identifier() &&
         !previous.is_one_of({"return", "else", "do", "case", "throw", "sizeof", "and", "or", "not", "xor", "bitand",
                              "bitor", "compl", "requires", "co_return", "co_yield", "co_await", "__extension__"});
}

// Writes a type of the host's, which may be a vector or __int128, in the front end's dialect.
std::string translate_type(const std::string& type, const Dialect& dialect) {
  // clang: __attribute__((__vector_size__(4 * sizeof(float)))) float. GCC: __vector(4) float.
  const bool is_gcc_vector = type.starts_with("__vector(");
  if (is_gcc_vector || type.starts_with("__attribute__((__vector_size__(")) {
    const std::string element = type.substr(type.rfind(") ") + 2);
    const std::string_view count =
        is_gcc_vector ? extract_between(type, "(", ")") : extract_between(type, "size__(", " ");
    return fmt::format(dialect.is_microsoft ? fmt::runtime("__cudahost_vector<{0}, {1} * sizeof({0})>")
                                            : fmt::runtime("__attribute__((__vector_size__({1} * sizeof({0})))) {0}"),
                       element, count);
  }
  if (!dialect.is_microsoft) return type;
  return replace_all(replace_all(type, "unsigned __int128", "__cudahost_uint128"), "__int128", "__cudahost_int128");
}

class BuiltinSupplier {
 public:
  BuiltinSupplier(const TokenList& tokens, const Dialect& dialect, Rewriter& rewriter)
      : tokens_(tokens), dialect_(dialect), rewriter_(rewriter) {
    add_definitions(get_gnu_type_definitions(dialect));
    add_definitions(get_type_trait_definitions(dialect));
    add_definitions(get_builtin_function_definitions(dialect));
    add_definitions(rewriter.get_added_definitions());
  }

  void supply(const CapabilityProbe& probe) {
    find_uses();
    std::set<std::string_view> names;
    for (const auto& use : uses_) names.insert(use.first);
    missing_ = find_missing_builtins(names, probe);
    for (const auto& [name, indices] : uses_) supply_builtin(name, indices);
    for (const std::string& name : rewriter_.get_required_definitions()) require(name);
    if (!instances_.empty() && tokens_.size() != 0) rewriter_.insert_lines_before(0, format_prelude());
  }

 private:
  void add_definitions(Definitions definitions) {
    for (Definition& definition : definitions) {
      const size_t index = definitions_.size();
      indices_[definitions_.emplace_back(std::move(definition)).name] = index;
    }
  }

  [[nodiscard]] const Definition* find_definition(std::string_view name) const {
    const auto entry = indices_.find(name);
    return entry == indices_.end() ? nullptr : &definitions_[entry->second];
  }

  [[nodiscard]] bool is_type_use(const Definition& definition, size_t index) const {
    if (definition.kind == DefinitionKind::type) return true;
    return tokens_[index + 1] == (is_trait(definition) ? "(" : "<") && !tokens_[index - 1].is_one_of({".", "->", "::"});
  }

  // clang-cl also has MSVC's intrinsics built in, so there any reserved name that is called undeclared may be one.
  void find_uses() {
    std::unordered_set<std::string_view> declared;
    for (size_t index = 0; index < tokens_.size(); ++index) {
      const std::string_view name = tokens_[index].text;
      if (!name.starts_with('_') || declared.contains(name)) continue;
      const Definition* definition = find_definition(name);
      if (definition != nullptr && (definition->kind == DefinitionKind::type || is_template(*definition))) {
        if (is_type_use(*definition, index)) uses_[name].push_back(index);
        continue;
      }
      const bool is_listed =
          definition == nullptr ? name.starts_with("__builtin_") : definition->kind != DefinitionKind::support;
      if (!is_listed && !dialect_.is_microsoft) continue;
      const bool is_call = tokens_[index + 1] == "(" && !tokens_[index - 1].is_one_of({".", "->"});
      if (is_call && !is_declared_at(tokens_, index)) {
        uses_[name].push_back(index);
      } else if (is_call || !is_listed) {
        declared.insert(name);
      }
    }
  }

  [[nodiscard]] bool replaces_known_builtin(const Definition& definition) const {
    return dialect_.standard_year >= 2014 &&
           (definition.kind == DefinitionKind::checked_trait ||
            (definition.kind == DefinitionKind::device_function && dialect_.is_device_pass));
  }

  void supply_builtin(std::string_view name, const std::vector<size_t>& indices) {
    const auto missing = missing_.find(name);
    const Definition* definition = find_definition(name);
    if (missing == missing_.end()) {
      if (definition != nullptr && replaces_known_builtin(*definition)) rename_uses(*definition, indices);
      return;
    }
    // Without a definition or a return type, the front end reports the name at its line.
    if (definition == nullptr && missing->second.empty()) return;
    if (definition == nullptr) definition = &add_declaration(name, missing->second);
    if (is_template(*definition)) {
      rename_uses(*definition, indices);
    } else if (definition->kind == DefinitionKind::host_function && dialect_.is_device_pass) {
      for (const size_t index : indices) {
        const std::string unresolved_name = format_unresolved_name(name, tokens_, index);
        rewriter_.replace_token(index, unresolved_name);
        instantiate(*definition, unresolved_name);
      }
    } else {
      instantiate(*definition, std::string(name));
    }
  }

  // Arguments of any type reach the host unconverted, and the host checks them.
  const Definition& add_declaration(std::string_view name, const std::string& return_type) {
    indices_[name] = definitions_.size();
    return definitions_.emplace_back(
        std::string(name), DefinitionKind::host_function,
        fmt::format("typedef {} @_result; template <class... A> $ @_result @(A...) noexcept;",
                    translate_type(return_type, dialect_)));
  }

  void rename_uses(const Definition& definition, const std::vector<size_t>& indices) {
    const std::string name = std::string(kRenamingPrefix) + definition.name;
    for (const size_t index : indices) {
      rewriter_.replace_token(index, name);
      const size_t end = tokens_.find_matching_bracket(index + 1);
      if (!is_trait(definition) || end == TokenList::kNone) continue;
      rewriter_.replace_token(index + 1, "< ");
      rewriter_.replace_token(end, " > ");
    }
    instantiate(definition, name);
  }

  // `name` is an identifier in a definition's text, or one that a pass has written.
  void require(std::string_view name) {
    const Definition* definition = find_definition(name);
    if (definition == nullptr && name.starts_with(kRenamingPrefix)) {
      definition = find_definition(name.substr(kRenamingPrefix.size()));
    } else if (definition != nullptr && definition->kind != DefinitionKind::support) {
      return;
    }
    if (definition != nullptr) instantiate(*definition, std::string(name));
  }

  void instantiate(const Definition& definition, const std::string& name) {
    if (!instances_.emplace(indices_.at(definition.name), name).second) return;
    const TokenList used(definition.text);
    for (size_t index = 0; index < used.size(); ++index) require(used[index].text);
  }

  [[nodiscard]] std::string format_text(std::string_view text, const std::string& name) const {
    std::string result = replace_all(replace_all(text, "@", name), "$",
                                     dialect_.is_microsoft ? "__declspec(__host__) __declspec(__device__)"
                                                           : "__attribute__((host)) __attribute__((device))");
    if (dialect_.standard_year < 2014) result = replace_all(result, "constexpr ", "inline ");
    return result + '\n';
  }

  // Its marker names a file that exists, since nvcc lists it as a dependency, and makes it a system header.
  [[nodiscard]] std::string format_prelude() const {
    const std::string_view file = tokens_.get_files()[tokens_[0].file_index].quoted_name;
    const std::string marker = file.empty() ? "" : fmt::format("# 1 \"{}\" 3\n", file);
    std::string prelude;
    for (const auto& [index, name] : instances_) {
      const Definition& definition = definitions_[index];
      const std::string text = marker + format_text(definition.text, name);
      if (dialect_.is_device_pass || !definition.host_text) {
        prelude += text;
      } else {
        prelude += attach_host_text(text, marker + replace_all(*definition.host_text, "@", name) + '\n');
      }
    }
    return prelude;
  }

  const TokenList& tokens_;
  Dialect dialect_;
  std::deque<Definition> definitions_;
  Rewriter& rewriter_;
  std::unordered_map<std::string_view, size_t> indices_;  // into definitions_
  std::map<std::string_view, std::vector<size_t>> uses_;
  MissingBuiltins missing_;
  std::set<std::pair<size_t, std::string>> instances_;  // a definition's index, and the name that it is given
};

}  // namespace

void supply_builtins(const TokenList& tokens, const CapabilityProbe& probe, Rewriter& rewriter) {
  BuiltinSupplier(tokens, probe.dialect, rewriter).supply(probe);
}

std::string format_unresolved_name(std::string_view subject, const TokenList& tokens, size_t index) {
  std::string file = tokens.get_files()[tokens[index].file_index].get_path().filename().string();
  std::ranges::replace_if(file, std::not_fn(is_identifier_character), '_');
  return fmt::format("{}_has_no_device_code_at_{}_line_{}", subject, file, tokens[index].line);
}

}  // namespace cudahost
