#include "patcher/msbuild_text.hpp"

#include <fmt/format.h>

#include <boost/nowide/utf/convert.hpp>

#include "base/embedded.hpp"
#include "base/quoting.hpp"
#include "base/text.hpp"

namespace cudahost {
namespace {

constexpr std::string_view kProjectStart = "<Project xmlns=\"http://schemas.microsoft.com/developer/msbuild/2003\">\n";

}  // namespace

std::string escape_xml(std::string_view text) {
  std::string result;
  for (const char32_t code_point :
       boost::nowide::utf::convert_string<char32_t>(text.data(), text.data() + text.size())) {
    const bool is_literal =
        code_point >= ' ' && code_point <= '~' && !std::u32string_view(U"&<>\"").contains(code_point);
    result += is_literal ? std::string(1, static_cast<char>(code_point))
                         : fmt::format("&#{};", static_cast<unsigned>(code_point));
  }
  return result;
}

std::string escape_msbuild_literal(std::string_view text) { return escape_xml(escape_for_msbuild(text)); }

std::string format_property_group(std::string_view condition, const Properties& properties) {
  std::string text =
      condition.empty() ? "  <PropertyGroup>\n" : fmt::format("  <PropertyGroup Condition=\"{}\">\n", condition);
  for (const auto& [name, value] : properties) text += fmt::format("    <{0}>{1}</{0}>\n", name, value);
  return text + "  </PropertyGroup>\n";
}

std::string format_home_path(const fs::path& relative_path) {
  return "$(_CudaHostHome)\\" + replace_all(relative_path.generic_string(), "/", "\\");
}

std::string format_msbuild_file(std::string_view content) {
  return fmt::format("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n{}{}</Project>\n", kProjectStart, content);
}

std::string_view get_embedded_project_body(std::string_view name) {
  return extract_between(get_embedded_file(fmt::format("msbuild/{}", name)), kProjectStart, "</Project>");
}

}  // namespace cudahost
