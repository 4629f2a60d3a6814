#include "shim/msvc/options.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

namespace cudahost {
namespace {

// How an option takes its value.
enum class ValueForm : std::uint8_t {
  none,                // /GS
  sign,                // /GS or /GS-
  digits,              // /MP or /MP4
  suffix,              // /Yc or /Ycfile
  digits_or_next,      // /wd4819 or /wd 4819
  suffix_or_next,      // /DNAME or /D NAME
  output_path,         // /Fofile, /Fo:file or /Fo: file
  next_stays_separate  // -Xclang OPTION
};

struct ClOptionRow {
  ClOptionTreatment treatment;
  ValueForm form;
  std::string_view names;        // separated by spaces
  std::string_view replacement;  // the value is appended
};

// Covers `cl /?` of MSVC 14.44 and Microsoft's page "Compiler options listed alphabetically". The longest name wins.
std::span<const ClOptionRow> get_cl_option_rows() {
  using enum ClOptionTreatment;
  using enum ValueForm;
  static constexpr auto kRows = std::to_array<ClOptionRow>({
      // Optimization and code generation
      {keep, suffix, "O1 O2 Ob Od Og Oi Os Ot Ox Oy EH fp: volatile: arch: guard: fsanitize vd vm openmp"},
      {keep, sign, "GF GR GS GX Gw Gy kernel"},
      {keep, none, "GA Gd Gr Gv Gz hotpatch QIntel-jcc-erratum"},
      {keep, digits, "Gs Zp"},
      {translate, none, "Ge", "-Gs0"},
      {translate, none, "arch:SSE4.2", "-clang:-msse4.2"},
      {translate, suffix, "arch:AVX10", "-clang:-mavx10"},
      {drop, sign, "GL Gm Qpar volatileMetadata fastfail sdl"},
      {drop, none,
       "GZ Gu- homeparams jumptablerdata Qfast_transcendentals Qimprecise_fwaits Qsafe_fp_loads Qspectre- "
       "Qspectre-jmp- presetPadding- forceInterlockedFunctions fno-sanitize-address-vcasan-lib"},
      {drop, suffix, "favor: RTC Qpar-report: Qvec-report: vlen d2"},
      {unsupported, none, "GH Gh GT Gu QIfist presetPadding"},
      {unsupported, suffix, "Qspectre fpcvt: feature: clr dynamicdeopt"},

      // Output files
      {keep, output_path, "Fd Fe Fi Fo Fp"},
      {keep, suffix, "FA Fa"},
      {drop, suffix_or_next, "Ft"},
      {unsupported, output_path, "FR Fr"},
      {unsupported, suffix, "doc"},
      {unsupported, suffix_or_next, "sourceDependencies scanDependencies experimental:log"},

      // The preprocessor
      {keep, suffix_or_next, "D FI I U external:I"},
      {keep, none, "E EP P X"},
      {keep, suffix, "external:env:"},
      {drop, suffix_or_next, "AI"},
      {drop, none,
       "utf-8 source-charset:utf-8 source-charset:UTF-8 source-charset:.65001 execution-charset:utf-8 "
       "execution-charset:UTF-8 execution-charset:.65001 experimental:preprocessor"},
      {drop, sign, "validate-charset"},
      {unsupported, none, "C Fx PD PH u"},
      {unsupported, suffix, "source-charset: execution-charset:"},
      {unsupported, suffix_or_next, "FU"},

      // The language
      {keep, suffix, "std: Zc:"},
      {keep, sign, "permissive"},
      {keep, none, "J Zs"},
      {translate, none, "std:c++23preview", "-clang:-std=c++23"},
      {translate, digits_or_next, "constexpr:depth", "-clang:-fconstexpr-depth="},
      {translate, digits_or_next, "constexpr:steps", "-clang:-fconstexpr-steps="},
      {translate, digits_or_next, "constexpr:backtrace", "-clang:-fconstexpr-backtrace-limit="},
      // clang always conforms in these points. What only the negative form accepts is a compile error.
      {drop, sign,
       "Zc:__cplusplus Zc:checkGwOdr Zc:enumTypes Zc:externC Zc:externConstexpr Zc:gotoScope Zc:hiddenFriend "
       "Zc:inline Zc:lambda Zc:nrvo Zc:preprocessor Zc:referenceBinding Zc:rvalueCast Zc:static_assert "
       "Zc:templateScope Zc:ternary Zc:throwingNew"},
      {drop, none,
       "Zc:auto Zc:forScope Zc:implicitNoexcept Zc:noexceptTypes Zc:zeroSizeArrayNew Zc:strictStrings- Ze "
       "experimental:c11atomics"},
      {unsupported, none, "Zc:auto- Zc:forScope- Zc:implicitNoexcept- Zc:noexceptTypes- Zc:zeroSizeArrayNew- Za Zg"},
      {unsupported, suffix,
       "await ZW experimental:module exportHeader headerName headerUnit ifc interface internalPartition reference "
       "stdIfcDir translateInclude"},
      {unsupported, digits_or_next, "H"},

      // Debug information and precompiled headers
      {keep, none, "Z7 Zi Zl Y- ZH:MD5 ZH:SHA1 ZH:SHA_256"},
      {keep, sign, "JMC"},
      {keep, suffix, "Yc Yu Yl"},
      {translate, none, "ZI", "-Z7"},
      {translate, none, "experimental:deterministic", "-Brepro"},
      {drop, none, "FS Yd Zf"},
      {drop, sign, "Zo"},
      {drop, suffix, "ZH:"},
      {drop, suffix_or_next, "sourcelink V"},

      // Diagnostics. clang-cl maps some of MSVC's warning numbers for /wd, and none for the other options.
      {keep, none, "w Wall FC nologo showIncludes diagnostics:caret diagnostics:classic diagnostics:column ? help"},
      {keep, sign, "WX"},
      {keep, digits_or_next, "W wd external:W"},
      {translate, digits_or_next, "we"},
      {drop, digits_or_next, "w1 w2 w3 w4 wo"},
      {drop, none, "WL Wp64 analyze- external:anglebrackets experimental:external options:strict"},
      {drop, sign, "external:templates"},
      {drop, suffix, "Wv: diagnostics: errorReport analyze:"},
      {drop, suffix_or_next,
       "analyze:autolog:ext analyze:log analyze:max_paths analyze:plugin analyze:ruleset analyze:rulesetdirectory "
       "analyze:stacksize"},
      {unsupported, none, "analyze analyze:only"},

      // The driver and the linker
      {keep, none, "c TC TP LD LDd MD MDd MT MTd bigobj HELP link"},
      {keep, suffix_or_next, "Tc Tp"},
      {drop, digits, "MP"},
      {drop, digits_or_next, "Zm cgthreads"},
      {linker, digits_or_next, "F", "-stack:"},
      {linker, output_path, "Fm", "-map:"},
      {unsupported, none, "LN"},

      // clang-cl's own options whose value may look like an option of cl.exe
      {keep, next_stays_separate, "Xclang mllvm imsvc"},
  });
  return kRows;
}

bool starts_with_digit(std::string_view text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text.front())) != 0;
}

bool accepts_suffix(ValueForm form, std::string_view rest) {
  using enum ValueForm;
  if (rest.empty()) return true;
  if (form == sign) return rest == "-";
  if (form == digits || form == digits_or_next) return starts_with_digit(rest);
  return form != none && form != next_stays_separate;
}

bool takes_next_argument(ValueForm form, std::string_view rest) {
  using enum ValueForm;
  if (form == output_path) return rest == ":";
  return rest.empty() && (form == digits_or_next || form == suffix_or_next || form == next_stays_separate);
}

struct ClOptionMatch {
  const ClOptionRow* row = nullptr;
  std::string_view name;
};

std::vector<ClOptionMatch> list_option_names() {
  std::vector<ClOptionMatch> names;
  for (const ClOptionRow& row : get_cl_option_rows()) {
    for (const std::string_view name : split(row.names, " ")) names.push_back({&row, name});
  }
  return names;
}

ClOptionMatch find_longest_match(std::string_view text) {
  static const std::vector<ClOptionMatch> candidates = list_option_names();
  ClOptionMatch best;
  for (const auto& [row, name] : candidates) {
    if (name.size() > best.name.size() && text.starts_with(name) && accepts_suffix(row->form, text.substr(name.size())))
      best = {row, name};
  }
  return best;
}

// The warnings of MSVC that clang reports for the same code, with clang's names. A group of clang's that also covers
// other code, such as sign-compare for 4018, would stop a file that cl.exe accepts.
constexpr auto kEquivalentWarnings = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"4005", "macro-redefined"},
    {"4061", "switch-enum"},
    {"4062", "switch"},
    {"4100", "unused-parameter"},
    {"4102", "unused-label"},
    {"4130", "string-compare"},
    {"4150", "delete-incomplete"},
    {"4172", "return-stack-address"},
    {"4265", "non-virtual-dtor"},
    {"4293", "shift-count-overflow"},
    {"4297", "exceptions"},
    {"4473", "format-insufficient-args"},
    {"4474", "format-extra-args"},
    {"4715", "return-type"},
    {"4716", "return-type"},
    {"4717", "infinite-recursion"},
    {"4834", "unused-result"},
    {"4996", "deprecated-declarations"},
    {"5038", "reorder-ctor"},
    {"5205", "delete-abstract-non-virtual-dtor"},
    {"5262", "implicit-fallthrough"},
});

Strings translate_warning_as_error(std::string_view number) {
  const auto warning =
      std::ranges::find(kEquivalentWarnings, number, &decltype(kEquivalentWarnings)::value_type::first);
  if (warning == kEquivalentWarnings.end()) return {};
  return {"-Werror=" + std::string(warning->second)};
}

Strings get_host_arguments(const ClOptionRow& row, const ClOption& option) {
  using enum ClOptionTreatment;
  if (row.treatment == drop || row.treatment == unsupported) return {};
  if (option.name == "we") return translate_warning_as_error(option.value);
  if (row.treatment != keep) {
    const std::string argument = std::string(row.replacement) + option.value;
    return {argument.ends_with(':') ? argument.substr(0, argument.size() - 1) : argument};
  }
  const std::string spelling = "-" + std::string(option.name);
  if (row.form == ValueForm::next_stays_separate) return {spelling, option.value};
  // clang-cl rejects the r of /EH, and always emits the noexcept checks that it requests.
  if (option.name == "EH") {
    const std::string model = replace_all(replace_all(option.value, "r-", ""), "r", "");
    return model.empty() ? Strings() : Strings{spelling + model};
  }
  return {spelling + option.value};
}

}  // namespace

std::optional<ClOption> parse_cl_option(std::span<const std::string> arguments) {
  const std::string_view first = arguments.front();
  if (!first.starts_with('-') && !first.starts_with('/')) return std::nullopt;
  const auto [row, name] = find_longest_match(first.substr(1));
  if (row == nullptr) return std::nullopt;

  ClOption option{name, std::string(first.substr(1 + name.size())), row->treatment};
  if (arguments.size() > 1 && takes_next_argument(row->form, option.value)) {
    option.value = arguments[1];
    option.argument_count = 2;
  } else if (row->form == ValueForm::output_path && option.value.starts_with(':')) {
    option.value.erase(0, 1);
  }
  // cl.exe reads the first # of a definition as =.
  if (const size_t index = option.value.find_first_of("=#"); name == "D" && index != std::string::npos) {
    option.value[index] = '=';
  }
  option.host_arguments = get_host_arguments(*row, option);
  return option;
}

}  // namespace cudahost
