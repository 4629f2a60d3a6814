#include "shim/gnu/header_edits.hpp"

#include <gmock/gmock.h>

#include "shim/gnu/cxx_library.hpp"
#include "shim/gnu/overlay.hpp"
#include "support/rewriting.hpp"

namespace cudahost::tests {
namespace {

std::string edit_header(decltype(HeaderWrapper::edit) edit, std::string_view header) { return rewrite(header, edit); }

TEST(HeaderEdits, MakeAStaticCallOperatorConst) {
  EXPECT_EQ(edit_header(remove_static_calls,
                        "static constexpr auto\noperator() [[nodiscard]] (T&& t, U (*f)())\nnoexcept { }"),
            "constexpr auto\noperator() [[nodiscard]] (T&& t, U (*f)()) const\nnoexcept { }");
  EXPECT_EQ(edit_header(remove_static_calls, "static constexpr decltype(auto) operator()(A... a);"),
            "constexpr decltype(auto) operator()(A... a) const;");
}

TEST(HeaderEdits, IgnoreOtherStaticMembers) {
  for (const std::string header : {"static constexpr int size = 3; int operator()(int);",
                                   "static constexpr decltype(auto) call(I i) noexcept(noexcept(F::operator()(*i))) {}",
                                   "static constexpr bool operator()(int", "static constexpr"}) {
    EXPECT_EQ(edit_header(remove_static_calls, header), header);
  }
}

TEST(HeaderEdits, IgnoreCommentsLiteralsAndDirectives) {
  const std::string call = "static constexpr int operator()();";
  for (const std::string& header : {"/* a\n" + call + " */", "f(\"" + call + "\");", "#define A \\\n" + call}) {
    EXPECT_THAT(find_static_calls(TokenList(header)), ::testing::IsEmpty()) << header;
  }
  EXPECT_EQ(edit_header(remove_static_calls, "static constexpr /* f(); */ int operator()(int /* ) */ = 0);"),
            "constexpr /* f(); */ int operator()(int /* ) */ = 0) const;");
}

TEST(HeaderEdits, HoistTheConstraintOfAFriendTemplateOnlyAndKeepTheLines) {
  const std::string function = "bool operator<(const A& __x, B<_Up, C> __y) requires requires {\n__x.f(__y);\n} { }";
  EXPECT_EQ(edit_header(hoist_friend_constraints, "template<class _Up> friend " + function),
            "template<typename __type_of__x, typename __type_of__y> static constexpr bool __cudahost_requirement_20 = "
            "requires (__type_of__x __x, __type_of__y __y) { __x.f(__y); }; "
            "template<class _Up> friend bool operator<(const A& __x, B<_Up, C> __y) "
            "requires __cudahost_requirement_20<decltype(__x), decltype(__y)>\n\n { }");
  for (const std::string start : {"friend ", "friend class C; template<class _Up> /* friend */ "})
    EXPECT_EQ(edit_header(hoist_friend_constraints, start + function), start + function);
}

TEST(HeaderEdits, HoistTheLambdaOfAConceptOnly) {
  const std::string call = "[]<class _Up>(B<_Up>&){\n}(__t);";
  EXPECT_EQ(edit_header(hoist_concept_lambdas, "template<class _Tp> concept C = requires (_Tp __t) { " + call + " };"),
            "template<class _Up> void __cudahost_lambda_53(B<_Up>&); "
            "template<class _Tp> concept C = requires (_Tp __t) { (__cudahost_lambda_53)\n(__t); };");
  const std::string outside = "template<class _Tp> concept C = true; void f() { " + call + " }";
  EXPECT_EQ(edit_header(hoist_concept_lambdas, outside), outside);
}

TEST(HeaderEdits, HoistTheConstraintOfAnAssignmentWithinItsOwnBranch) {
  const std::string start = "template<class _Up = int, class... _Vp>\n#if M\nrequires C<_Up> ";
  const std::string end = "\n#else\nR<_Up>\n#endif\noperator=(_Up&&)\n{ }";
  const std::string edited = edit_header(hoist_assignment_constraints, start + "constexpr A&" + end);
  EXPECT_EQ(edited, start +
                        "static A& __cudahost_result_46(); template<class _Up = int, class... _Vp> "
                        "constexpr decltype(__cudahost_result_46<_Up, _Vp...>()) " +
                        end);
  EXPECT_THAT(find_assignment_constraints(TokenList(edited)), ::testing::IsEmpty());
}

TEST(HeaderEdits, NameOnlyTheParametersOfAnAssignmentTemplate) {
  EXPECT_THAT(edit_header(hoist_assignment_constraints,
                          "template<class _Up = P<A, B>> requires C<_Up> constexpr A& operator=(_Up&&) { }"),
              HasSubstr("decltype(__cudahost_result_30<_Up>()) operator="));
}

TEST(HeaderEdits, DeclareTheTemplateParameterOfAConstrainedAuto) {
  EXPECT_EQ(edit_header(expand_constrained_auto, "constexpr R(n::C<_It> auto __i, S __s);"),
            "template<n::C<_It> __cudahost_auto> constexpr R(__cudahost_auto __i, S __s);");
}

TEST(HeaderEdits, MoveASpecializationIntoItsNamespace) {
  EXPECT_EQ(
      edit_header(unqualify_specializations, "template<class _Tp> inline constexpr bool __detail::v<_Tp*> = true;"),
      "namespace __detail { template<class _Tp> inline constexpr bool v<_Tp*> = true; }");
}

TEST(HeaderEdits, InlineTheAliasInCharconv) {
  EXPECT_EQ(edit_header(remove_charconv_alias,
                        "using _UInts = _List<long>;\nusing type = typename __select<sizeof(_Tp), _UInts>::type;"),
            "using type = typename __select<sizeof(_Tp), _List<long>\n>::type;");
}

TEST(HeaderEdits, LeaveAnErrorAtEachConstructThatTheyDoNotRecognize) {
  const std::map<std::string, std::string> unknown_forms{
      {"static-call", "constexpr static int operator()();"},
      {"friend-constraints", "template<class _Up> friend void f(A __x) requires requires { _Up(__x); } { }"},
      {"concept-lambdas", "template<class _Tp> concept C = requires { []<class _Up>(_Up, _Tp){ }(1, 2); };"},
      {"assignment-constraints", "template<class _Up> requires C<_Up> A& operator=(_Up&& __u);"},
      {"constrained-auto", "void f(C<_Tp> auto __x);"},
      {"specializations", "template<class _Tp> inline constexpr bool other::value<_Tp*> = true;"},
      {"format-scanner", "consteval explicit _Checking_scanner(int);"},
      {"iterator-difference", "class __normal_iterator { friend auto operator-(__normal_iterator) -> decltype(0); };"},
      {"charconv", "struct __to_chars_unsigned_type { typedef _List<long> _UInts; };"}};
  for (GnuRepair repair : get_gnu_repairs()) {
    if (repair.header_wrappers.empty() || repair.header_wrappers.front().edit == nullptr) continue;
    repair.header_wrappers.front().originals["header"] = unknown_forms.at(repair.name);
    EXPECT_THAT(make_overlay_headers({repair}).at("cudahost/edited/header"),
                ::testing::HasSubstr(R"(GCC error \"cudahost: the repair )" + repair.name));
  }
}

TEST(HeaderEdits, SpellOutTheDifferenceOfAFriendOnly) {
  const std::string function = "auto operator-(A, B) -> decltype(__lhs.base() - __rhs.base())";
  EXPECT_EQ(edit_header(simplify_iterator_difference, "friend " + function),
            "friend auto operator-(A, B) -> difference_type");
  EXPECT_EQ(edit_header(simplify_iterator_difference, function), function);
}

TEST(HeaderEdits, LeaveAnAliasThatIsUsedInAnUnknownWay) {
  const std::string header = "using _UInts = _List<unsigned int, long>;\nusing other = _UInts;";
  EXPECT_EQ(edit_header(remove_charconv_alias, header), header);
}

TEST(TestedBuiltins, AreFoundInEachSpelling) {
  EXPECT_EQ(find_builtins_tested_in("#ifdef __has_builtin\n#define _GLIBCXX_HAS_BUILTIN(B) __has_builtin(B)\n"
                                    "#if __has_builtin ( __one ) && _GLIBCXX_HAS_BUILTIN(__two)\n"
                                    "#if _GLIBCXX_USE_BUILTIN_TRAIT(__three) || __check_builtin(four)\n"
                                    "#define __check(x) __has_builtin(__##x)\n#if __has_builtin"),
            (Strings{"__one", "__two", "__three", "__four"}));
}

}  // namespace
}  // namespace cudahost::tests
