#include "shim/msvc/attributes.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <set>
#include <utility>

#include "shim/text/declarations.hpp"

namespace cudahost {
namespace {

enum class AttributeAction : std::uint8_t {
  drop,          // guides the optimizer, or means nothing in a Windows object
  forward_hint,  // concerns warnings or inlining: forwarded to the host where its position allows, else dropped
  forward,       // has a meaning for the host alone
  as_declspec,   // has a meaning for the front end too, and a __declspec of the same name
  aligned,
  packed,
  vector_size,
};

struct AttributeRow {
  AttributeAction action;
  std::string_view scope;  // in which clang has the name between [[ and ]]
  std::string_view names;
};

constexpr std::array<AttributeRow, 9> kAttributeRows{{
    {AttributeAction::drop, "",
     " abi_tag access alloc_align alloc_size allocating artificial assume assume_aligned availability blocking "
     "callback "
     "code_align cold const coro_lifetimebound counted_by diagnose_if enum_extensibility "
     "exclude_from_explicit_instantiation externally_visible flag_enum flatten format format_arg hot leaf "
     "lifetime_capture_by lifetimebound likely lto_visibility_public malloc min_vector_width minsize "
     "no_specializations "
     "noclone nodebug noescape noipa nomerge nonnull nonstring optimize preferred_name preferred_type pure "
     "reinitializes "
     "require_constant_initialization returns_nonnull sentinel standalone_debug type_visibility unlikely "
     "unsafe_buffer_usage visibility warn_unused xray_always_instrument xray_never_instrument "
     // The analysis of thread safety.
     "acquire_capability acquire_shared_capability acquired_after acquired_before assert_capability "
     "assert_exclusive_lock assert_shared_capability assert_shared_lock capability exclusive_lock_function "
     "exclusive_locks_required exclusive_trylock_function guarded_by lock_returned lockable locks_excluded "
     "no_thread_safety_analysis pt_guarded_by release_capability release_generic_capability release_shared_capability "
     "requires_capability requires_shared_capability scoped_lockable shared_lock_function shared_locks_required "
     "shared_trylock_function try_acquire_capability try_acquire_shared_capability unlock_function "},
    {AttributeAction::forward_hint, "gnu",
     " always_inline deprecated fallthrough no_instrument_function no_sanitize_address no_sanitize_thread "
     "no_stack_protector noinline unused "
     "warn_unused_result "},
    {AttributeAction::forward_hint, "clang",
     " disable_tail_calls no_sanitize no_sanitize_memory not_tail_called optnone suppress "},
    {AttributeAction::forward, "gnu",
     " cleanup constructor destructor gnu_inline init_priority may_alias retain returns_twice section target used "
     "weak "},
    {AttributeAction::forward, "clang",
     " annotate internal_linkage musttail no_builtin no_destroy preserve_all preserve_most trivial_abi uninitialized "},
    {AttributeAction::as_declspec, "", " dllexport dllimport noreturn nothrow selectany "},
    {AttributeAction::aligned, "", " aligned "},
    {AttributeAction::packed, "", " packed "},
    {AttributeAction::vector_size, "", " vector_size "},
}};

struct Attribute {
  std::string_view name;  // without the surrounding underscores
  std::string arguments;  // with their parentheses
  size_t first = 0;       // of the __attribute__((...)) or [[...]] that contains it
  size_t last = 0;
  bool is_bracketed = false;
};

std::string_view remove_underscores(std::string_view name) {
  return name.size() > 4 && name.starts_with("__") && name.ends_with("__") ? name.substr(2, name.size() - 4) : name;
}

// The gnu:: and clang:: attributes from token `first` to token `last`.
std::vector<Attribute> parse_attributes(const TokenList& tokens, size_t first, size_t last) {
  const bool is_bracketed = tokens[first] == "[";
  size_t index = first + (is_bracketed ? 2 : 3);
  std::string_view default_scope = is_bracketed ? "" : "gnu";
  if (is_bracketed && tokens[index] == "using") {
    default_scope = tokens[index + 1].text;
    index += 3;
  }
  std::vector<Attribute> attributes;
  for (; index + 1 < last; ++index) {
    if (!tokens[index].is_identifier()) continue;
    std::string_view scope = default_scope;
    if (tokens[index + 1] == "::") scope = tokens[std::exchange(index, index + 2)].text;
    Attribute attribute{remove_underscores(tokens[index].text), "", first, last, is_bracketed};
    if (tokens[index + 1] == "(") {
      const size_t closing = std::min(tokens.find_matching_bracket(index + 1), last);
      attribute.arguments = tokens.join_tokens(index + 1, closing);
      index = closing;
    }
    scope = remove_underscores(scope);
    if (scope == "gnu" || scope == "clang" || scope == "_Clang") attributes.push_back(attribute);
  }
  return attributes;
}

bool is_gnu_attribute(const Token& token) { return token.is_one_of({"__attribute__", "__attribute"}); }

class AttributeTranslator {
 public:
  AttributeTranslator(const TokenList& tokens, Rewriter& rewriter) : tokens_(tokens), rewriter_(rewriter) {}

  void translate_all() {
    for (size_t index = 0; index < tokens_.size(); ++index) {
      const Token& token = tokens_[index];
      if (token.kind == TokenKind::directive) check_pragma(index);
      if (token == "decltype") check_decltype(index);
      if (token.is_one_of({"typedef", "using"})) index = translate_vector_type(index).value_or(index);
      const auto last = token == "[" || is_gnu_attribute(token) ? find_attribute_end(tokens_, index) : std::nullopt;
      if (!last) continue;
      for (const Attribute& attribute : parse_attributes(tokens_, index, *last)) {
        if (!translate(attribute)) report_unsupported(index, fmt::format("the attribute '{}'", attribute.name));
      }
      if (token != "[") rewriter_.replace_tokens(index, *last, " ");
      index = *last;
    }
    // A __declspec must follow every [[...]] at the same token.
    for (const auto& [index, text] : declspecs_) rewriter_.insert_before(index, text);
  }

 private:
  void report_unsupported(size_t index, std::string_view construct) {
    rewriter_.report_error(
        index,
        fmt::format("nvcc's front end on Windows cannot follow {} here, so this would mean one thing in a .cu file "
                    "and another in a .cpp file: use standard C++ or #pragma pack, or keep it out of .cu files",
                    construct));
  }

  void check_pragma(size_t index) {
    const auto spellings = split(tokens_[index].text, "# \t=\r");
    if (spellings.size() > 2 && spellings[0] == "pragma" &&
        (spellings[1] == "align" || (spellings[1] == "options" && spellings[2] == "align"))) {
      report_unsupported(index, "#pragma align");
    }
  }

  bool translate(const Attribute& attribute) {
    const std::string delimited_name = fmt::format(" {} ", attribute.name);
    const auto row = std::ranges::find_if(
        kAttributeRows, [&](const AttributeRow& candidate) { return candidate.names.contains(delimited_name); });
    if (row == kAttributeRows.end()) return false;
    switch (row->action) {
      case AttributeAction::drop:
        return true;
      case AttributeAction::forward_hint:
      case AttributeAction::forward:
        return forward_to_host(attribute, row->scope) || row->action == AttributeAction::forward_hint;
      case AttributeAction::as_declspec:
        return add_declspec(attribute, attribute.name) && (attribute.name != "noreturn" || forward_noreturn(attribute));
      case AttributeAction::aligned:
        return translate_aligned(attribute);
      case AttributeAction::packed:
        return translate_packed(attribute);
      case AttributeAction::vector_size:
        break;
    }
    return false;
  }

  // The front end writes [[...]] back at its position, but takes it in fewer positions than clang takes __attribute__.
  bool forward_to_host(const Attribute& attribute, std::string_view scope) {
    if (attribute.is_bracketed) return true;
    // The front end warns of unused variables too.
    const std::string text = attribute.name == "unused"
                                 ? " [[maybe_unused]] "
                                 : fmt::format(" [[{}::{}{}]] ", scope, attribute.name, attribute.arguments);
    const size_t previous = find_previous_token(tokens_, attribute.first);
    const bool follows_name = tokens_[previous].is_identifier() && tokens_[previous - 1] != "->" &&
                              !tokens_[previous].is_one_of({"const", "volatile", "noexcept", "override", "final"}) &&
                              tokens_[skip_attributes(tokens_, attribute.first)].is_one_of({";", ",", "="});
    if (const auto key = find_class_key(tokens_, attribute.first)) {
      rewriter_.insert_after(*key, text);
    } else if (const auto start = find_declaration_start(tokens_, attribute.first);
               start && tokens_[*start - 1] != "{") {
      return forward_at_start(*start, text);
    } else if (follows_name) {
      rewriter_.insert_after(previous, text);
    } else {
      return start && forward_at_start(*start, text);
    }
    return true;
  }

  // clang makes noreturn part of a function's type, unless it is a __declspec.
  bool forward_noreturn(const Attribute& attribute) {
    size_t index = find_declaration_start(tokens_, attribute.first).value_or(attribute.first);
    while ((index = skip_attributes(tokens_, index)) < tokens_.size() && !tokens_[index + 1].is_one_of({"(", ";"}))
      ++index;
    noreturn_functions_.insert(tokens_[index].text);
    return forward_to_host(attribute, "gnu");
  }

  // In a template argument the front end writes its own type instead of decltype, and so loses noreturn.
  void check_decltype(size_t index) {
    const size_t end = tokens_.find_matching_bracket(index + 1);
    if (tokens_[index - 1].is_one_of({"<", ","}) && noreturn_functions_.contains(tokens_[end - 1].text)) {
      report_unsupported(index, "the attribute 'noreturn' in the type of a function");
    }
  }

  bool forward_at_start(size_t start, const std::string& text) {
    // A friend may have attributes only where it is defined.
    const size_t end = find_outside_brackets(tokens_, start, {"friend", ";", "{"});
    if (tokens_[end] == "friend" && tokens_[find_outside_brackets(tokens_, end, {";", "{"})] != "{") return false;
    rewriter_.insert_before(start, text);
    return true;
  }

  bool add_declspec(const Attribute& attribute, std::string_view content) {
    const std::string text = fmt::format(" __declspec({}) ", content);
    if (const auto key = find_class_key(tokens_, attribute.first)) {
      declspecs_.emplace_back(skip_attributes(tokens_, *key + 1), text);
      return true;
    }
    const auto start = find_declaration_start(tokens_, attribute.first);
    if (!start) return false;
    // In front of a class's definition, it would apply to the class.
    const size_t first = skip_attributes(tokens_, *start);
    const size_t end = find_outside_brackets(tokens_, first, {";", "{", "="});
    if (tokens_[end] == "{" && find_class_key(tokens_, tokens_.find_matching_bracket(end) + 1)) return false;
    declspecs_.emplace_back(first, text);
    return true;
  }

  bool translate_aligned(const Attribute& attribute) {
    constexpr int kLargestScalarAlignment = 16;
    const std::string arguments = attribute.arguments.empty() ? "(16)" : attribute.arguments;
    if (find_class_key(tokens_, attribute.first)) return add_declspec(attribute, "align" + arguments);
    // Below a type's own alignment, clang and the front end disagree on whether it lowers that.
    int alignment = 0;
    std::from_chars(arguments.data() + 1, arguments.data() + arguments.size(), alignment);
    if (alignment >= kLargestScalarAlignment) return add_declspec(attribute, "align" + arguments);
    // alignas makes that case an error in both. A typedef cannot have it.
    const auto start = find_declaration_start(tokens_, attribute.first);
    if (!start || tokens_[find_outside_brackets(tokens_, *start, {"typedef", ";", "=", "{"})] == "typedef")
      return false;
    rewriter_.insert_before(*start, fmt::format(" alignas{} ", arguments));
    return true;
  }

  // #pragma pack(1) means the same for a class, unless it also reaches a class that is defined inside.
  bool translate_packed(const Attribute& attribute) {
    const auto key = find_class_key(tokens_, attribute.first);
    if (!key || tokens_[*key] == "enum" || tokens_[*key - 1] == "enum") return false;
    const size_t opening = find_outside_brackets(tokens_, *key, {"{", ";"});
    if (tokens_[opening] != "{") return false;
    const size_t closing = tokens_.find_matching_bracket(opening);
    const size_t end = closing == TokenList::kNone ? closing : find_outside_brackets(tokens_, closing + 1, {";"});
    if (end == TokenList::kNone) return false;
    for (size_t index = opening + 1; index < closing; ++index) {
      const auto nested_key = tokens_[index] == "}" ? find_class_key(tokens_, index + 1) : std::nullopt;
      if (nested_key && tokens_[*nested_key] != "enum" && tokens_[*nested_key - 1] != "enum") return false;
    }
    rewriter_.insert_lines_before(find_statement_start(tokens_, *key), "#pragma pack(push, 1)\n");
    rewriter_.insert_after(end, "\n#pragma pack(pop)\n" + tokens_.format_marker(end));
    return true;
  }

  // Rewrites a typedef or an alias that has vector_size, and returns its last token.
  std::optional<size_t> translate_vector_type(size_t first) {
    const size_t end = find_outside_brackets(tokens_, first, {";", "{"});
    if (tokens_[end] != ";" || !tokens_.get_text(first, end).contains("vector_size")) return std::nullopt;
    std::map<std::string_view, std::string> arguments;  // of candidate attribute, by its name
    Strings spellings;
    for (size_t index = first + 1; index < end; ++index) {
      const auto last = is_gnu_attribute(tokens_[index]) ? find_attribute_end(tokens_, index) : std::nullopt;
      if (!last) {
        spellings.emplace_back(tokens_[index].text);
        continue;
      }
      for (const Attribute& attribute : parse_attributes(tokens_, index, *last))
        arguments[attribute.name] = attribute.arguments;
      index = *last;
    }
    arguments.erase("may_alias");
    const std::string size = arguments["vector_size"];
    const std::string alignment = arguments["aligned"];
    if (arguments.size() != 2) return std::nullopt;
    const bool is_alias = tokens_[first] == "using";
    if (size.empty() || spellings.size() < (is_alias ? 3U : 2U) || std::ranges::contains(spellings, "*"))
      return std::nullopt;
    const std::string name = is_alias ? spellings.front() : spellings.back();
    const Strings element(spellings.begin() + (is_alias ? 2 : 0), spellings.end() - (is_alias ? 0 : 1));
    const char* vector = alignment.empty() ? "__cudahost_vector" : "__cudahost_aligned_vector";
    rewriter_.replace_tokens(first, end,
                             fmt::format("typedef {}<{}, {}{}> {};", vector, join_strings(element, " "), size,
                                         alignment.empty() ? "" : ", " + alignment, name));
    rewriter_.require_definition(vector);
    return end;
  }

  const TokenList& tokens_;
  Rewriter& rewriter_;
  std::set<std::string_view> noreturn_functions_;
  std::vector<std::pair<size_t, std::string>> declspecs_;  // candidate with the token that it precedes
};

}  // namespace

void translate_attributes(const TokenList& tokens, Rewriter& rewriter) {
  AttributeTranslator(tokens, rewriter).translate_all();
}

}  // namespace cudahost
