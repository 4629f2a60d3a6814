#pragma once

#include <expected>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

// The subset of the C preprocessor that reading a vendor's version checks requires.
namespace cudahost {

using Macros = std::map<std::string, long long, std::less<>>;

// 0 if `name` is undefined, as in an #if.
inline long long get_macro_value(const Macros& macros, std::string_view name) {
  const auto macro = macros.find(name);
  return macro == macros.end() ? 0 : macro->second;
}

// Evaluates the expression of an #if directive. The error names what the result depends on and cannot be evaluated,
// such as a call of __has_include, a division by zero or a syntax error.
std::expected<long long, std::string> evaluate_condition(std::string_view expression, const Macros& macros);

struct ActiveLine {
  std::string text;                   // trimmed
  std::string unevaluated_condition;  // if not empty, this directive decides whether the line is really active
};

// The lines of `header` that conditional compilation keeps or may keep. Follows #define and #undef, but not #include.
std::vector<ActiveLine> find_active_lines(std::string_view header, const Macros& macros);

}  // namespace cudahost
