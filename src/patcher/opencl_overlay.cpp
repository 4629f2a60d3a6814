#include "patcher/opencl_overlay.hpp"

#include "base/error.hpp"
#include "patcher/msbuild_text.hpp"

namespace cudahost {
namespace {

// These directories go into semicolon-separated lists, which cannot escape a semicolon.
std::string escape_list_directory(const fs::path& directory) {
  if (directory.string().contains(';'))
    throw_input_error("MSBuild would split {} at its semicolon: use another directory", directory);
  return escape_msbuild_literal(directory.string());
}

Properties get_sdk_properties(const OpenClSdk& sdk) {
  return {{"_CudaHostOpenClInclude", escape_list_directory(sdk.include)},
          {"_CudaHostOpenClX64", escape_list_directory(sdk.library.parent_path())},
          {"_CudaHostOpenClX86", escape_list_directory(sdk.x86_library.parent_path())}};
}

std::string format_opencl_selection(Rank rank, Properties properties) {
  properties.emplace(properties.begin(), "_CudaHostOpenClRank", format_rank(rank));
  return format_property_group("'$(MSBuildProjectExtension)' == '.vcxproj' and '$(CudaHostEnabled)' != 'false' and " +
                                   format_precedence_condition(rank, "_CudaHostOpenClRank"),
                               properties);
}

}  // namespace

std::string format_opencl_overlay(Rank rank, const OpenClSdk& sdk) {
  return format_opencl_selection(rank, get_sdk_properties(sdk)) +
         std::string(get_embedded_project_body("opencl.targets"));
}

std::string format_opencl_project_overlay() {
  return format_opencl_selection(Rank::project, {}) +
         fmt::format(
             "  <Import Project=\"{0}\" Condition=\"'$(_CudaHostOpenClRank)' == '{1}' and '$(_CudaHostOpenClBound)' == "
             "'' and Exists('{0}')\" />\n",
             format_home_path(get_opencl_binding_path()), format_rank(Rank::project)) +
         std::string(get_embedded_project_body("opencl.targets"));
}

fs::path get_opencl_binding_path() { return fs::path("choices") / "opencl.props"; }

std::string format_opencl_binding_file(const OpenClSdk& sdk) {
  Properties properties = get_sdk_properties(sdk);
  properties.emplace_back("_CudaHostOpenClBound", "true");
  return format_msbuild_file(format_property_group("", properties));
}

}  // namespace cudahost
