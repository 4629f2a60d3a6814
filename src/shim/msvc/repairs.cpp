#include "shim/msvc/repairs.hpp"

#include "shim/msvc/dialect.hpp"
#include "shim/msvc/function_names.hpp"
#include "shim/msvc/generated.hpp"
#include "shim/msvc/member_templates.hpp"

namespace cudahost {
namespace {

// `changes` and `undoing` stand round the real header, whose own includes they reach too.
FrontHeader wrapped(const std::string& name, std::string_view changes, std::string_view undoing) {
  return {name, fmt::format("{}#include_next <{}>\n{}", changes, name, undoing)};
}

std::vector<FrontHeader> add_macros(const Strings& names, const Strings& undefined, const Strings& defined) {
  std::string changes;
  std::string undoing;
  for (const Strings* macros : {&undefined, &defined}) {
    for (const std::string& macro : *macros) {
      changes += fmt::format("#pragma push_macro(\"{0}\")\n#undef {0}\n", macro);
      if (macros == &defined) changes += fmt::format("#define {} 1\n", macro);
      undoing += fmt::format("#pragma pop_macro(\"{}\")\n", macro);
    }
  }
  std::vector<FrontHeader> headers;
  for (const std::string& name : names) headers.push_back(wrapped(name, changes, undoing));
  return headers;
}

std::vector<FrontHeader> make_library_headers() {
  // The library has branches for EDG, which is nvcc's front end, and they are plain C++.
  std::vector<FrontHeader> headers = add_macros({"cmath", "concepts", "corecrt_math.h", "type_traits", "variant",
                                                 "xstring", "xtr1common", "xutility", "__msvc_string_view.hpp"},
                                                {"__clang__"}, {"__EDG__"});
  // Those include these, which must see clang: for the feature macros, and for its rules on AVX2 and constexpr new.
  for (FrontHeader& header : add_macros({"wchar.h", "xmemory", "yvals_core.h"}, {"__EDG__"}, {"__clang__"})) {
    headers.push_back(std::move(header));
  }
  headers.back().text += R"(#undef _STL_INTRIN_HEADER
#if __clang_major__ >= 19
#define _STL_INTRIN_HEADER <intrin0.h>
#else
#define _STL_INTRIN_HEADER <intrin.h>
#endif
#ifndef __is_corresponding_member
#define __is_corresponding_member(...) clang_lacks_is_corresponding_member(_Pm1)
#define __is_pointer_interconvertible_with_class(...) clang_lacks_is_pointer_interconvertible_with_class(_Pm)
#endif
)";
  return headers;
}

std::vector<FrontHeader> make_cccl_headers() {
  std::vector<FrontHeader> headers =
      add_macros({"cuda/std/__cccl/attributes.h", "cuda/std/__cccl/builtin.h", "cuda/std/__cccl/compiler.h",
                  "cuda/std/__cccl/extended_data_types.h"},
                 {"__clang__", "__has_attribute", "__has_builtin", "__has_declspec_attribute", "__has_feature",
                  "__is_identifier", "__SIZEOF_INT128__", "__SIZEOF_FLOAT128__", "__FLOAT128__"},
                 {});
  // They include clang's <stddef.h>, which calls this without testing for it.
  for (FrontHeader& header : headers) {
    header.text =
        replace_all(header.text, "#undef __has_feature\n", "#undef __has_feature\n#define __has_feature(name) 0\n");
  }
  // This one defines __CHAR_BIT__ and its kin by <limits.h>, and clang's <limits.h> is written in those macros.
  headers.push_back({"cuda/std/__limits/msvc_win32.h", "#include <float.h>\n#include <limits.h>\n"});
  // The masked headers include this, which would take the host for MSVC's old preprocessor.
  headers.push_back(add_macros({"cuda/std/__cccl/preprocessor.h"}, {}, {"__clang__"}).front());
  return headers;
}

// MSVC's own offsetof is no constant expression to clang.
constexpr const char* kBuiltinOffsetof = "#define _CRT_USE_BUILTIN_OFFSETOF 1\n";

constexpr const char* kCarriedAttributes = R"(#ifdef __NVCC_DIAG_PRAGMA_SUPPORT__
#pragma nv_diag_suppress 2803  // [[gnu::]] and [[clang::]] attributes, which the front end passes on
#endif
)";

// clang's own <stdarg.h> and <vadefs.h> come first, and use builtins for which the front end has no device code.
// MSVC's 32-bit va_start walks the stack from a parameter's address, which clang's inlining moves.
constexpr const char* kVadefsHeader = R"(#include __CUDAHOST_MSVC_VADEFS
#ifdef _M_IX86
#undef __crt_va_start
#define __crt_va_start(list, last) __builtin_va_start(list, last)
#endif
)";

// Of what cudafe++ writes, not of what the user wrote: it expands macros, adds brackets, and empties device code.
Strings get_artifact_warning_flags() {
  Strings flags{"-Xclang", "-fno-show-column"};
  for (const char* warning : {"gnu-line-marker", "parentheses-equality", "self-assign", "unused-const-variable",
                              "unused-private-field", "unused-local-typedef"}) {
    flags.push_back(std::string("-Wno-") + warning);
  }
  return flags;
}

}  // namespace

bool ClRepair::applies_to(const Host& host) const {
  if (host.kind != HostKind::icx_cl && (intel_only || host.kind != HostKind::clang_cl)) return false;
  const auto major = host.macros.find("__clang_major__");
  return host_before.empty() || major == host.macros.end() || major->second < host_before[0];
}

std::string ClRepair::tag() const {
  std::string initials;
  for (const std::string_view word : split(name, "-")) initials += word.front();
  return initials;
}

const std::vector<ClRepair>& get_cl_repairs() {
  static const std::vector<ClRepair> repairs{
      {.name = "library-masks",
       .reason = "the clang branches of a few standard headers use builtins that nvcc's front end lacks",
       .headers = make_library_headers()},
      {.name = "cccl-masks",
       .reason = "Thrust, CUB and libcu++ write GNU syntax for clang, which nvcc's front end rejects on Windows, and "
                 "take clang for a compiler with POSIX's library",
       .headers = make_cccl_headers(),
       .is_for_cpp_too = true},
      {.name = "abseil-int128",
       .reason = "abseil takes __int128 under nvcc but not under clang-cl, so its integers would have two layouts",
       .headers = add_macros({"absl/base/config.h"}, {"__SIZEOF_INT128__"}, {})},
      {.name = "intel-mask",
       .reason = "CUDA's host_config.h refuses Intel's compiler by name",
       .intel_only = true,
       .headers = add_macros({"cuda_runtime.h"}, {"__INTEL_CLANG_COMPILER"}, {})},
      {.name = kDialect,
       .reason = "nvcc's front end emulates MSVC's permissive mode, and ignores /Zp, /J and /Zc",
       .preprocess_flags = {"-FIcudahost_dialect.h"},
       .headers = {{"cudahost_dialect.h", std::string(get_dialect_assertions())}}},
      {.name = kBuiltins,
       .reason = "headers use clang's builtins and type traits, which nvcc's front end does not know",
       .preprocess_flags = {"-FIcudahost_builtins.h"},
       .headers = {{"cudahost_builtins.h", kBuiltinOffsetof},
                   {"vadefs.h", kVadefsHeader},
                   {"stdarg.h", "#include __CUDAHOST_MSVC_STDARG\n"}}},
      {.name = kGnuAttributes,
       .reason = "nvcc's front end rejects __attribute__ and ignores [[gnu::packed]]: each attribute is translated, or "
                 "stops the build",
       .preprocess_flags = {"-FIcudahost_attributes.h"},
       .headers = {{"cudahost_attributes.h", kCarriedAttributes}}},
      {.name = kGnuSyntax,
       .reason = "nvcc's front end on Windows has no __int128, and no asm with operands in host code",
       .rewrite = remove_emulated_class_keys},
      {.name = "int128-casts",
       .reason = "nvcc's front end leaves out a cast to __int128 in braces, which clang then takes for a narrowing",
       .rewrite = allow_narrowing,
       .only_after = " to '__cudahost_"},
      {.name = kUnicodeLiterals,
       .reason =
           "clang reads source as UTF-8 and has more escape sequences than nvcc's front end, so literals would differ"},
      {.name = kFunctionNames,
       .reason = "nvcc's front end writes __PRETTY_FUNCTION__ back as a string of its own",
       .rewrite = restore_signatures},
      {.name = kHostIntrinsics,
       .reason = "nvcc's front end cannot read the function bodies in the host's intrinsics headers"},
      {.name = kLayoutCheck,
       .reason = "the host asserts the device's size and offset of each kernel parameter, and each variable's size"},
      {.name = kKeptRegistration,
       .reason = "clang drops the unreferenced table through which a file registers its kernels"},
      {.name = "member-templates",
       .reason = "nvcc adds namespaces to the declaration of a member template but not to its definition, and clang "
                 "then sees two templates",
       .host_before = {20},
       .rewrite = unify_member_template_spelling,
       .only_after = "out-of-line definition of"},
      {.name = "friend-attributes",
       .reason = "nvcc writes [[nodiscard]] after friend, where clang takes no attribute",
       .toolkit_before = {11},
       .rewrite = move_attributes_before_friend},
      {.name = kSectionAttributes,
       .reason = "clang makes the sections of relocatable device code read-only, and the linker then warns of the "
                 "writable ones in cl.exe's objects",
       .rewrite = make_module_sections_writable},
      {.name = "own-warnings",
       .reason = "nvcc's text loses the marks of system headers, and draws warnings that the source does not",
       .compile_flags = get_artifact_warning_flags(),
       .rewrite = mark_system_headers},
      {.name = kLinkTimeOptimization, .reason = "nvlink finds no device code in bitcode, and link.exe cannot read it"},
  };
  return repairs;
}

}  // namespace cudahost
