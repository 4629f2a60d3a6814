#include "shim/gnu/repairs.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "shim/gnu/header_edits.hpp"

namespace cudahost {
namespace {

std::vector<Incompatibility> get_version_incompatibilities() {
  return {Incompatibility::compiler_version, Incompatibility::library_version};
}

// CUDA declares its math functions and then includes <math.h>, so the macros are defined from the prelude until then.
GnuRepair make_noexcept_repair(const char* glibc_version, Incompatibility incompatibility, const Strings& functions) {
  const std::string& name = functions.front();
  std::string prelude = fmt::format("#define __cudahost_adds_noexcept_to_{}\n", name);
  std::string restoration =
      fmt::format("#ifdef __cudahost_adds_noexcept_to_{0}\n#undef __cudahost_adds_noexcept_to_{0}\n", name);
  std::string declarations;
  for (const std::string& function : functions) {
    declarations +=
        fmt::format("extern \"C\" {1} {0}({1}) throw();\n", function, function.ends_with('f') ? "float" : "double");
    prelude += fmt::format("#pragma push_macro(\"{0}\")\n#undef {0}\n#define {0}(x) {0}(x) throw()\n", function);
    restoration += fmt::format("#undef {0}\n#pragma pop_macro(\"{0}\")\n", function);
  }
  return {.name = name,
          .reason = fmt::format("makes CUDA's declarations of {} noexcept, as glibc's are from {}",
                                join_strings(functions, ", "), glibc_version),
          .incompatibilities = {incompatibility},
          .prelude = prelude,
          .header_wrappers = {{.headers = {"math.h", "cmath"}, .prologue = restoration + "#endif\n"},
                              // This header defines them for the host with no exception specification, which clang
                              // accepts after a system header's declaration.
                              {.headers = {"crt/host_runtime.h"}, .prologue = declarations}}};
}

GnuRepair make_float32_repair() {
  HeaderWrapper glibc{.headers = {"bits/floatn.h", "bits/floatn-common.h", "bits/std_abs.h", "cmath", "complex.h",
                                  "cstdlib", "math.h", "stdlib.h", "wchar.h"},
                      .prerequisites = {kLibraryConfig},
                      .overrides = {{"__GNUC_PREREQ(major, minor)", "((major) <= 12)"}}};
  for (const std::string type : {"_Float32", "_Float64", "_Float128", "_Float32x", "_Float64x"}) {
    glibc.overrides.push_back({type, "__cudahost" + type});
  }
  HeaderWrapper library{.trigger_strings = {"__FLT32_DIG__", "__FLT64_DIG__", "__FLT128_DIG__"}};
  for (const std::string& macro : library.trigger_strings) library.overrides.push_back({macro});
  return {
      .name = "float32",
      .reason = "keeps the _FloatN types, keywords from GCC 13 that nvcc does not know, out of the system's headers",
      .incompatibilities = get_version_incompatibilities(),
      .condition = "__GNUC__ >= 13 && !defined(__clang__)",
      .probe_source = "_Float32 number;",
      .header_wrappers = {glibc, library}};
}

constexpr const char* kConstrainedFriend = R"(
template <class From, class To> inline constexpr bool kConverts = sizeof(From) > 0;
template <class From, class To> concept Converts = kConverts<From, To> && true;
template <class T> struct Iterator {
  T base() const;
  template <class U> friend constexpr bool operator==(const Iterator& left, const Iterator<U>& right)
    requires requires { { left.base() == right.base() } -> Converts<bool>; } { return true; }
};
bool same(Iterator<int*> iterator) { return iterator == iterator; }
)";

constexpr const char* kLambdaInConcept = R"(
template <class T> struct Box {};
template <class T> concept Boxed = requires (const T& value) { []<class U>(const Box<U>&) {}(value); };
static_assert(Boxed<Box<int>> && !Boxed<int>);
)";

constexpr const char* kConstrainedAssignment = R"(
template <class T> struct Tuple {
  template <class U> static consteval bool is_assignable() { return sizeof(U) == 0; }
  Tuple& operator=(const Tuple&) = delete;
  template <class U> requires (is_assignable<U>()) constexpr Tuple& operator=(Tuple<U>&&) { return *this; }
};
struct Holder { Tuple<int> member; };
)";

constexpr const char* kConstrainedAuto = R"(
template <class From, class To> inline constexpr bool kConverts = sizeof(From) == sizeof(To);
template <class From, class To> concept Converts = kConverts<From, To> && true;
template <class T, class S> struct Range { Range(Converts<T> auto first, S last) {} };
Range<int, int> range(1, 2);
)";

constexpr const char* kQualifiedSpecialization = R"(
namespace outer {
namespace inner { template <class T> inline constexpr bool kIsPointer = false; }
template <class T> inline constexpr bool inner::kIsPointer<T*> = true;
}
)";

constexpr const char* kNestedConsteval = R"(
struct View { const char* text; constexpr View(const char* start) : text(start) {} };
template <class T> struct Scanner { View view; consteval Scanner(View text) : view(text) {} };
template <class T> struct Format { template <class U> consteval Format(const U& text); View view; };
template <class T> template <class U> consteval Format<T>::Format(const U& text) : view(text) { Scanner<T> scanner(view); }
void print(Format<int>);
void use() { print("text"); }
)";

constexpr const char* kDeducedFriend = R"(
template <class T> struct Iterator {
  T base() const;
  template <class U> friend constexpr auto operator-(const Iterator& left, const Iterator<U>& right) noexcept
    -> decltype(left.base() - right.base()) { return left.base() - right.base(); }
};
)";

constexpr const char* kMemberAlias = R"(
class Base { protected: template <class...> struct List {}; template <int, class> struct Select { using type = int; }; };
template <class T> struct Least : Base { using All = List<int, long>; using type = typename Select<sizeof(T), All>::type; };
Least<char>::type number;
)";

constexpr const char* kBitCounts = R"(extern "C++" {
namespace __cudahost {
__extension__ typedef unsigned __int128 __widest;
constexpr int __popcount(__widest __x) { return __builtin_popcountll(__x >> 64) + __builtin_popcountll(__x & ~0ULL); }
constexpr int __ctz(__widest __x, int __of_zero = 0) {
  return __x == 0 ? __of_zero : (__x & ~0ULL) ? __builtin_ctzll(__x & ~0ULL) : 64 + __builtin_ctzll(__x >> 64);
}
template <class _Tp> constexpr int __clz(_Tp __x, int __of_zero = 0) {
  return __x == 0 ? __of_zero
       : int(sizeof(_Tp)) * 8 - (__widest(__x) >> 64 ? 128 - __builtin_clzll(__widest(__x) >> 64)
                                                     : 64 - __builtin_clzll(__widest(__x) & ~0ULL));
}
}
}
)";

// libstdc++ 16 calls these builtins without __has_builtin. Some front ends know them and cannot evaluate them.
GnuRepair make_bit_counts_repair() {
  constexpr const char* kHeader = "cudahost/bit_counts.h";
  HeaderWrapper wrapper{.prerequisites = {kHeader}};
  for (const std::string count : {"popcount", "clz", "ctz"}) {
    wrapper.trigger_strings.push_back("__builtin_" + count + "g(");
    wrapper.overrides.push_back(
        {wrapper.trigger_strings.back() + "...)", "::__cudahost::__" + count + "(__VA_ARGS__)"});
  }
  return {
      .name = "bit-counts",
      .reason = "gives libstdc++ functions in place of __builtin_clzg, ctzg and popcountg, which nvcc cannot evaluate",
      .incompatibilities = get_version_incompatibilities(),
      .probe_source =
          R"(static_assert(__builtin_ctzg(8U, 0) + __builtin_popcountg(3U) + __builtin_clzg(~0U) == 5, "");)",
      .header_wrappers = {wrapper},
      .generated_headers = {{kHeader, kBitCounts}}};
}

}  // namespace

const GnuRepairs& get_gnu_repairs() {
  static const GnuRepairs repairs{
      {.name = "unchecked",
       .reason = "turns off the toolkit's check of the compiler's version",
       .incompatibilities = {Incompatibility::compiler_version},
       .preprocess_flags = {"-D__NV_NO_HOST_COMPILER_CHECK=1"}},
      {.name = "pie",
       .reason = "makes Intel's objects position-independent, as a link by g++ or clang++ expects",
       .incompatibilities = {Incompatibility::compiler_version},
       .condition = "defined(__INTEL_LLVM_COMPILER)",
       .compile_flags = {"-fPIE"}},
      {.name = "no-intel-lib",
       .reason = "keeps calls of Intel's libraries, which a link by g++ lacks, out of .cu files; -Xcompiler "
                 "-static-intel allows them",
       .incompatibilities = {Incompatibility::compiler_version},
       .condition = "defined(__INTEL_LLVM_COMPILER)",
       .compile_flags = {"-no-intel-lib"},
       .unless_given = {"-static-intel", "-shared-intel"}},
      make_noexcept_repair("2.41", Incompatibility::sinpi_in_glibc, {"sinpi", "sinpif", "cospi", "cospif"}),
      make_noexcept_repair("2.42", Incompatibility::rsqrt_in_glibc, {"rsqrt", "rsqrtf"}),
      make_float32_repair(),
      {.name = "bfloat16",
       .reason = "keeps the literal 0.0bf16, which nvcc cannot read, out of libstdc++",
       .incompatibilities = get_version_incompatibilities(),
       .condition = "defined(__BFLT16_DIG__)",
       .probe_source = "auto number = 0.0bf16;",
       .header_wrappers = {{.trigger_strings = {"__BFLT16_DIG__"}, .overrides = {{"__BFLT16_DIG__"}}}}},
      {.name = "explicit-this",
       .reason = "keeps C++23's explicit this parameters, which nvcc cannot read, out of libstdc++",
       .incompatibilities = get_version_incompatibilities(),
       .condition = "!defined(__clang__)",
       .probe_source = "struct Callable { void call(this Callable&); };",
       .header_wrappers = {{.trigger_strings = {"_GLIBCXX_EXPLICIT_THIS_PARAMETER"},
                            .prerequisites = {kLibraryConfig},
                            .overrides = {{"_GLIBCXX_EXPLICIT_THIS_PARAMETER"}}}}},
      {.name = "binding-packs",
       .reason = "keeps libstdc++'s support for C++26's binding packs, which nvcc cannot read, out of <utility>",
       .incompatibilities = get_version_incompatibilities(),
       .condition = "__cpp_structured_bindings >= 202411",
       .probe_source = "template <auto N, typename T = decltype(N)> inline constexpr T numbers[N];",
       .header_wrappers = {{.trigger_strings = {"_IotaArray[_Num]"},
                            .overrides = {{"__cpp_structured_bindings", "201606L"}}}}},
      make_bit_counts_repair(),
      {.name = "static-call",
       .reason = "makes libstdc++'s static call operators, C++23 that nvcc cannot read, const member functions",
       .incompatibilities = get_version_incompatibilities(),
       .probe_source = "struct Callable { static constexpr int operator()() { return 0; } };",
       .header_wrappers = {{.prerequisites = {kLibraryConfig},
                            .edit = remove_static_calls,
                            .find_construct = find_static_calls}}},
      {.name = "friend-constraints",
       .reason = "moves the requires-expressions of libstdc++'s friend templates, which nvcc misreads or crashes on, "
                 "into variable templates",
       .incompatibilities = get_version_incompatibilities(),
       .probe_source = kConstrainedFriend,
       .is_cxx20 = true,
       .header_wrappers = {{.prerequisites = {kLibraryConfig},
                            .edit = hoist_friend_constraints,
                            .find_construct = find_friend_constraints}}},
      {.name = "concept-lambdas",
       .reason = "replaces the lambdas in libstdc++'s concepts, which nvcc evaluates as false, with function templates",
       .incompatibilities = get_version_incompatibilities(),
       .probe_source = kLambdaInConcept,
       .is_cxx20 = true,
       .header_wrappers = {{.prerequisites = {kLibraryConfig},
                            .edit = hoist_concept_lambdas,
                            .find_construct = find_concept_lambdas}}},
      {.name = "assignment-constraints",
       .reason = "moves the requires-clauses of libstdc++'s assignment templates into their return types, since nvcc "
                 "takes an unsatisfied one for an error",
       .incompatibilities = get_version_incompatibilities(),
       .probe_source = kConstrainedAssignment,
       .is_cxx20 = true,
       .header_wrappers = {{.prerequisites = {kLibraryConfig},
                            .edit = hoist_assignment_constraints,
                            .find_construct = find_assignment_constraints}}},
      {.name = "constrained-auto",
       .reason = "spells out the template parameter of libstdc++'s constructors that take a constrained auto, which "
                 "nvcc misreads",
       .incompatibilities = get_version_incompatibilities(),
       .probe_source = kConstrainedAuto,
       .is_cxx20 = true,
       .header_wrappers = {{.prerequisites = {kLibraryConfig},
                            .edit = expand_constrained_auto,
                            .find_construct = find_constrained_auto}}},
      {.name = "specializations",
       .reason = "puts libstdc++'s qualified specializations inside their namespace, since nvcc drops the qualifier",
       .incompatibilities = get_version_incompatibilities(),
       .probe_source = kQualifiedSpecialization,
       .faulty_output = "bool kIsPointer<",
       .header_wrappers = {{.prerequisites = {kLibraryConfig},
                            .edit = unqualify_specializations,
                            .find_construct = find_qualified_specializations}}},
      {.name = "format-scanner",
       .reason =
           "makes a consteval constructor in <format> constexpr, since nvcc evaluates it before its consteval caller",
       .incompatibilities = get_version_incompatibilities(),
       .probe_source = kNestedConsteval,
       .is_cxx20 = true,
       .header_wrappers = {{.prerequisites = {kLibraryConfig},
                            .edit = make_format_scanner_constexpr,
                            .find_construct = find_consteval_format_scanner}}},
      {.name = "iterator-difference",
       .reason =
           "spells out the type of the difference of two of libstdc++'s iterators, which nvcc writes back wrongly",
       .incompatibilities = get_version_incompatibilities(),
       .probe_source = kDeducedFriend,
       .faulty_output = "->__T0",
       .header_wrappers = {{.prerequisites = {kLibraryConfig},
                            .edit = simplify_iterator_difference,
                            .find_construct = find_deduced_iterator_difference}}},
      {.name = "charconv",
       .reason = "takes an alias that nvcc writes back wrongly out of <charconv>",
       .incompatibilities = get_version_incompatibilities(),
       .probe_source = kMemberAlias,
       .faulty_output = "Least< char> ::All",
       .header_wrappers = {{.prerequisites = {kLibraryConfig},
                            .edit = remove_charconv_alias,
                            .find_construct = find_charconv_alias}}},
      // Hiding this builtin would take __cpp_lib_source_location from the user's headers too.
      {.name = "source-location",
       .reason = "lets <source_location> be included, though nvcc lacks its builtin; a call of current() is an error",
       .incompatibilities = get_version_incompatibilities(),
       .condition = "__clang_major__ >= 15",
       .probe_source = "namespace std { struct source_location { struct __impl { const char* _M_file_name; const char* "
                       "_M_function_name; unsigned _M_line; unsigned _M_column; }; }; }\n"
                       "using Location = decltype(__builtin_source_location());",
       .header_wrappers = {{.trigger_strings = {"__builtin_source_location()"},
                            .prologue = "const void* __this_nvcc_has_no_source_location();\n",
                            .overrides = {{"__builtin_source_location()", "::__this_nvcc_has_no_source_location()"}}}}},
  };
  return repairs;
}

GnuRepair make_default_standard_repair(int year) {
  return {.name = fmt::format("c++{}", year),
          .reason = fmt::format("compiles a .cu file that has no -std as C++{} where nvcc assumes that standard", year),
          .standard = fmt::format("-std=gnu++{}", year)};
}

GnuRepair make_host_standard_repair(int year) {
  return {.name = "host-standard",
          .reason = fmt::format("gives nvcc the host's default standard, C++{}, where a command has no -std", year),
          .launcher_year = year};
}

GnuRepair make_builtins_repair(const LibraryBuiltins& builtins) {
  // __has_builtin is evaluated in each compile, since options such as -march change its results.
  std::string definitions;
  for (const std::string& name : builtins.tested) {
    const bool is_hidden = std::ranges::contains(builtins.hidden, name);
    definitions += fmt::format("#if __has_builtin({0})\n#define __cudahost_has{0} {1}\n#endif\n", name,
                               is_hidden ? "__cudahost_names_features" : "1");
  }
  constexpr const char* kHeader = "cudahost/builtins.h";
  return {.name = "builtins",
          .reason = fmt::format("hides from the C++ libraries the builtins that nvcc lacks, such as {}",
                                builtins.hidden.front()),
          .header_wrappers = {{.headers = builtins.headers,
                               .prerequisites = {kLibraryConfig, kHeader},
                               .overrides = {{"__has_builtin(name)", "__cudahost_has##name"},
                                             {"_GLIBCXX_HAS_BUILTIN(name)", "__cudahost_has##name"}}},
                              {.headers = builtins.feature_headers, .overrides = {{"__cudahost_names_features", "1"}}}},
          .generated_headers = {{kHeader, definitions}}};
}

}  // namespace cudahost
