#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/path.hpp"

// Generates MSBuild XML. The output is ASCII, so it can be inserted into a file of any encoding.
namespace cudahost {

// Escapes `text` for both MSBuild and XML, for use in an element, an attribute or a quoted operand of a condition.
std::string escape_msbuild_literal(std::string_view text);
// Escapes `text` for XML only; MSBuild still expands it.
std::string escape_xml(std::string_view text);

// The values and `condition` must already be escaped.
using Properties = std::vector<std::pair<std::string_view, std::string>>;
std::string format_property_group(std::string_view condition, const Properties& properties);

// The MSBuild text for a path relative to CUDAHOST_HOME.
std::string format_home_path(const fs::path& relative_path);

// Wraps `content` in an XML declaration and a Project element.
std::string format_msbuild_file(std::string_view content);
// The content of the Project element of msbuild/`name`.
std::string_view get_embedded_project_body(std::string_view name);

}  // namespace cudahost
