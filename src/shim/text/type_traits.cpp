#include <fmt/format.h>

#include "base/text.hpp"
#include "shim/text/definitions.hpp"

namespace cudahost {
namespace {

// A partial specialization over T, and N where its pattern has one.
struct TraitCase {
  std::string_view pattern;
  std::string_view result;
};

std::string format_cases(std::string_view member, std::string_view default_result,
                         const std::vector<TraitCase>& cases) {
  std::string text = fmt::format("template <class T> struct @_of {{ {} = {}; }};\n", member, default_result);
  for (const auto& [pattern, result] : cases) {
    const char* extra_parameters = pattern.contains("[N]") ? ", decltype(sizeof 0) N" : "";
    if (pattern.contains("C::")) extra_parameters = ", class C";
    text += fmt::format("template <class T{}> struct @_of<{}> {{ {} = {}; }};\n", extra_parameters, pattern, member,
                        result);
  }
  return text;
}

Definition define_transformation(const char* name, std::string_view default_result,
                                 const std::vector<TraitCase>& cases = {}) {
  return {name, Definition::Kind::trait,
          format_cases("using type", default_result, cases) + "template <class T> using @ = typename @_of<T>::type;",
          std::nullopt};
}

Definition define_predicate(const char* name, std::string_view default_result,
                            const std::vector<TraitCase>& cases = {}) {
  return {name, Definition::Kind::trait,
          format_cases("static constexpr bool value", default_result, cases) +
              "template <class T> constexpr bool @ = @_of<T>::value;",
          std::nullopt};
}

// True for a type that matches one of `cases` once its top-level const and volatile are removed.
Definition define_unqualified_predicate(const char* name, const std::vector<TraitCase>& cases) {
  Definition definition = define_predicate(name, "false", cases);
  definition.text = replace_all(definition.text, "@_of<T>::value", "@_of<__cudahost__remove_cv<T>>::value");
  return definition;
}

// The front end evaluates `class_rule` for a class T without qualifiers. C++ cannot express all of the host's rule, so
// the host evaluates both and asserts that they agree.
Definition define_checked_predicate(const char* name, std::string_view class_rule) {
  constexpr const char* kText = R"(template <class T, bool is_class = __is_class(T) || __is_union(T)> struct @_of {{
  static constexpr bool value = __is_trivially_copyable(T); }};
template <class T> struct @_of<T, true> {{
  static constexpr bool can_copy = __is_constructible(T, const T&), can_move = __is_constructible(T, T&&);
  static constexpr bool copies_trivially = __is_trivially_constructible(T, const T&);
  static constexpr bool moves_trivially = __is_trivially_constructible(T, T&&);
  static constexpr bool value = {}; }};
template <class T> struct @_rule : @_of<__cudahost__remove_cv<__cudahost__remove_all_extents<T>>> {{}};
)";
  // A class that is relocatable by that builtin and not trivially copyable contains virtual functions, so its objects
  // cannot pass between the host and the device. abseil's containers ask about every element type, such classes too.
  constexpr const char* kCheck = R"(template <class T> struct @_check {{
#if __has_builtin(__builtin_is_cpp_trivially_relocatable)
  static constexpr bool is_exempt = __builtin_is_cpp_trivially_relocatable(T) && !__is_trivially_copyable(T);
#else
  static constexpr bool is_exempt = false;
#endif
  static_assert({0}(T) == @_rule<T>::value || is_exempt, "cudahost: the host and the device disagree on {0} for this type, "
      "since nvcc cannot see all that the answer depends on, such as [[clang::trivial_abi]] or a private constructor: "
      "use std::is_trivially_copyable, or move this code to a .cpp file"); }};
template <class T> constexpr bool @ = sizeof(@_check<T>) != 0 && {0}(T);)";
  const std::string text = fmt::format(kText, class_rule);
  return {name, Definition::Kind::checked_trait, text + "template <class T> constexpr bool @ = @_rule<T>::value;",
          text + fmt::format(kCheck, name)};
}

// To clang, a class is trivially relocatable if the calling convention may pass it in registers.
std::string format_relocation_rule(const Dialect& dialect) {
  constexpr const char* kItaniumRule =
      "(can_copy || can_move) && (__is_trivially_copyable(T) || "
      "(can_copy == copies_trivially && can_move == moves_trivially))";
  constexpr const char* kWin64Rule = "copies_trivially || (can_copy && __has_trivial_copy(T) && sizeof(T) <= 8)";
  // An inaccessible destructor hides the constructors from the traits.
  return fmt::format("!__is_destructible(T) ? __is_trivially_copyable(T) : {} ? {} : {}",
                     dialect.is_microsoft ? "sizeof(void*) == 8" : "false", kWin64Rule, kItaniumRule);
}

std::string format_is_one_of(std::string_view types) {
  Strings comparisons;
  for (const std::string_view type : split(types, ",")) {
    comparisons.push_back(fmt::format("__cudahost__is_same<const volatile T, const volatile {}>", type));
  }
  return join_strings(comparisons, " || ");
}

constexpr const char* kIsSame = R"(template <class A, class B> struct @_of { static constexpr bool value = false; };
template <class A> struct @_of<A, A> { static constexpr bool value = true; };
template <class A, class B> constexpr bool @ = @_of<A, B>::value;)";

constexpr const char* kTypePackElement = R"(template <decltype(sizeof 0) N, class... T> struct @_of {};
template <class H, class... T> struct @_of<0, H, T...> { using type = H; };
template <decltype(sizeof 0) N, class H, class... T> struct @_of<N, H, T...> : @_of<N - 1, T...> {};
template <decltype(sizeof 0) N, class... T> using @ = typename @_of<N, T...>::type;)";

}  // namespace

Definitions get_type_trait_definitions(const Dialect& dialect) {
  const std::string prefix = dialect.is_microsoft ? "__cudahost_" : "__";
  const std::string suffix = dialect.is_microsoft ? "" : "_t";
  const std::string signed_types = fmt::format("signed char,short,int,long,long long,{}int128{}", prefix, suffix);
  const std::string unsigned_types = fmt::format(
      "bool,char16_t,char32_t,unsigned char,unsigned short,unsigned,unsigned long,unsigned long long,{}uint128{}{}",
      prefix, suffix, dialect.standard_year >= 2020 ? ",char8_t" : "");
  using enum Definition::Kind;
  return {
      {"__is_same", trait, kIsSame, std::nullopt},
      {"__is_same_as", trait, kIsSame, std::nullopt},
      {"__is_convertible", trait, "template <class A, class B> constexpr bool @ = __is_convertible_to(A, B);",
       std::nullopt},
      {"__type_pack_element", alias_template, kTypePackElement, std::nullopt},
      define_transformation("__remove_const", "T", {{"const T", "T"}}),
      define_transformation("__remove_volatile", "T", {{"volatile T", "T"}}),
      define_transformation("__remove_cv", "__cudahost__remove_const<__cudahost__remove_volatile<T>>"),
      define_transformation("__remove_reference", "T", {{"T&", "T"}, {"T&&", "T"}}),
      define_transformation("__remove_reference_t", "__cudahost__remove_reference<T>"),
      define_transformation("__remove_cvref", "__cudahost__remove_cv<__cudahost__remove_reference<T>>"),
      define_transformation("__remove_pointer", "T",
                            {{"T*", "T"}, {"T* const", "T"}, {"T* volatile", "T"}, {"T* const volatile", "T"}}),
      define_transformation("__remove_extent", "T", {{"T[]", "T"}, {"T[N]", "T"}}),
      define_transformation("__remove_all_extents", "T",
                            {{"T[]", "typename @_of<T>::type"}, {"T[N]", "typename @_of<T>::type"}}),
      define_transformation("__add_pointer", "__cudahost__remove_reference<T>*"),
      define_predicate("__is_const", "false", {{"const T", "true"}}),
      define_predicate("__is_volatile", "false", {{"volatile T", "true"}}),
      define_predicate("__is_void", "__cudahost__is_same<const volatile void, const volatile T>"),
      define_predicate("__is_lvalue_reference", "false", {{"T&", "true"}}),
      define_predicate("__is_rvalue_reference", "false", {{"T&&", "true"}}),
      define_predicate("__is_reference", "false", {{"T&", "true"}, {"T&&", "true"}}),
      define_predicate("__is_bounded_array", "false", {{"T[N]", "true"}}),
      define_predicate("__is_unbounded_array", "false", {{"T[]", "true"}}),
      define_predicate("__is_array", "false", {{"T[]", "true"}, {"T[N]", "true"}}),
      define_predicate("__is_function", "!__cudahost__is_const<const T> && !__cudahost__is_reference<T>"),
      define_predicate("__is_object", "__cudahost__is_const<const T> && !__cudahost__is_void<T>"),
      define_unqualified_predicate("__is_pointer", {{"T*", "true"}}),
      define_unqualified_predicate("__is_member_pointer", {{"T C::*", "true"}}),
      define_unqualified_predicate("__is_member_function_pointer", {{"T C::*", "__cudahost__is_function<T>"}}),
      define_unqualified_predicate("__is_member_object_pointer", {{"T C::*", "!__cudahost__is_function<T>"}}),
      define_predicate("__is_floating_point", format_is_one_of("float,double,long double")),
      define_predicate("__is_integral", format_is_one_of("char,wchar_t," + signed_types + ',' + unsigned_types)),
      define_predicate("__is_arithmetic", "__cudahost__is_integral<T> || __cudahost__is_floating_point<T>"),
      define_predicate("__is_signed", fmt::format("{} || ({} && char(-1) < 1) || ({} && wchar_t(-1) < 1)",
                                                  format_is_one_of(signed_types + ",float,double,long double"),
                                                  format_is_one_of("char"), format_is_one_of("wchar_t"))),
      define_predicate("__is_unsigned", "__cudahost__is_integral<T> && !__cudahost__is_signed<T>"),
      define_checked_predicate("__is_trivially_relocatable", format_relocation_rule(dialect)),
      define_checked_predicate("__builtin_is_cpp_trivially_relocatable",
                               "moves_trivially && __is_trivially_assignable(T&, T&&)"),
  };
}

}  // namespace cudahost
