#include "project/msbuild_evaluation.hpp"

#include <algorithm>
#include <utility>

#include "platform/files.hpp"

namespace cudahost {
namespace {

constexpr size_t kMaxValueBytes = size_t{32} * 1024;
constexpr size_t kMaxConditionBytes = 2000;
constexpr size_t kMaxImportCount = 200;
constexpr size_t kMaxUnevaluatedCount = 20;

std::string decode_xml_text(std::string_view text) {
  std::string result(trim_whitespace(text));
  if (!result.contains('&')) return result;
  for (const auto& [entity, character] :
       {std::pair("&quot;", "\""), {"&apos;", "'"}, {"&lt;", "<"}, {"&gt;", ">"}, {"&amp;", "&"}}) {
    result = replace_all(result, entity, character);
  }
  return result;
}

std::string get_element_text(const pugi::xml_node& element) {
  std::string text;
  for (const pugi::xml_node& child : element.children()) {
    if (child.type() == pugi::node_pcdata || child.type() == pugi::node_cdata) text += child.value();
  }
  return decode_xml_text(text);
}

std::string get_value_or_empty(const MsbuildValues& values, const std::string& name) {
  const auto value = values.find(name);
  return value == values.end() ? "" : value->second;
}

std::string_view strip_single_quotes(std::string_view text) {
  text = trim_whitespace(text);
  const bool is_quoted = text.size() > 1 && text.starts_with('\'') && text.ends_with('\'');
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

}  // namespace

const XmlFile& XmlFileCache::load(const fs::path& path) {
  auto& file = files_[path];
  if (!file) file = std::make_unique<XmlFile>(path);
  return *file;
}

MsbuildEvaluation::MsbuildEvaluation(XmlFileCache& files, const fs::path& project, const Environment& environment,
                                     MsbuildValues initial_properties, std::set<std::string> relevant_names)
    : files_(&files),
      environment_(&environment),
      properties_(std::move(initial_properties)),
      relevant_names_(std::move(relevant_names)),
      project_directory_(project.parent_path()) {
  properties_["projectdir"] = properties_["msbuildprojectdirectory"] = project_directory_.string() + "/";
  evaluate_nearest_file("Directory.Build.props");
  evaluate_file(project);
  evaluate_nearest_file("Directory.Build.targets");
}

std::string MsbuildEvaluation::get_property(const std::string& name) const {
  return get_value_or_empty(properties_, name);
}

std::string MsbuildEvaluation::get_metadata(const std::string& item_type, const std::string& name) const {
  const auto definition = item_definitions_.find(item_type);
  return definition == item_definitions_.end() ? "" : get_value_or_empty(definition->second, name);
}

void MsbuildEvaluation::evaluate_nearest_file(const char* name) {
  for (fs::path directory = project_directory_; directory.has_relative_path(); directory = directory.parent_path()) {
    if (is_file(directory / name)) return evaluate_file(directory / name);
  }
}

void MsbuildEvaluation::evaluate_file(const fs::path& file) {
  if (!imported_files_.insert(file).second) return;
  const fs::path importing_file = std::exchange(current_file_, file);
  evaluate_children(files_->load(file).root(), true);
  current_file_ = importing_file;
}

void MsbuildEvaluation::evaluate_children(const pugi::xml_node& parent, bool is_certain) {
  for (const pugi::xml_node& element : parent.children()) {
    if (element.type() != pugi::node_element) continue;
    const std::optional<bool> condition = evaluate_condition_attribute(element);
    if (condition != false) evaluate_element(element, is_certain && condition.has_value());
  }
}

void MsbuildEvaluation::evaluate_element(const pugi::xml_node& element, bool is_certain) {
  const std::string name = to_lower_ascii(element.name());
  const std::string parent_name = to_lower_ascii(element.parent().name());
  if (parent_name == "itemdefinitiongroup") {
    evaluate_values(element, is_certain, item_definitions_[name], &item_definitions_[name]);
  } else if (parent_name == "itemgroup") {
    Item& item = items_.emplace_back(Item{name, expand_path(element.attribute("Include").value(), project_directory_)});
    evaluate_values(element, is_certain, item.metadata, &item_definitions_[name]);
  } else if (name == "propertygroup") {
    evaluate_values(element, is_certain, properties_, nullptr);
  } else if (name == "import") {
    evaluate_import(element, is_certain);
  } else if (name == "itemdefinitiongroup" || name == "itemgroup" || name == "importgroup") {
    evaluate_children(element, is_certain);
  } else if (name == "choose" || name == "when" || name == "otherwise") {
    evaluate_children(element, false);
  }
}

void MsbuildEvaluation::evaluate_values(const pugi::xml_node& parent, bool is_certain, MsbuildValues& values,
                                        const MsbuildValues* inherited) {
  for (const pugi::xml_node& element : parent.children()) {
    if (element.type() != pugi::node_element) continue;
    const std::optional<bool> condition = evaluate_condition_attribute(element);
    if (condition == false) continue;

    const std::string name = to_lower_ascii(element.name());
    const bool is_assigned = is_certain && condition.has_value();
    std::string value = is_assigned ? expand_properties(get_element_text(element)) : kUnknownValue;
    if (has_unknown_value(value) && relevant_names_.contains(name))
      record_unevaluated(element, fmt::format("the {} of {}", is_assigned ? "value" : "condition", element.name()));

    const std::string self_reference = fmt::format("%({})", element.name());
    if (const size_t offset = value.find(self_reference); inherited != nullptr && offset != std::string::npos)
      value.replace(offset, self_reference.size(), get_value_or_empty(*inherited, name));
    values[name] = value.size() > kMaxValueBytes ? kUnknownValue : value;
  }
}

void MsbuildEvaluation::evaluate_import(const pugi::xml_node& import, bool is_certain) {
  const std::string_view attribute = import.attribute("Project").value();
  if (!is_certain) {
    // Every generated project imports the user's own property sheet, if it exists, from the profile directory.
    if (attribute.contains("$(UserRootDir)")) return;
    is_complete_ = false;
    return record_unevaluated(import, "the condition of an Import");
  }
  const std::string path = replace_all(expand_properties(decode_xml_text(attribute)), "\\", "/");
  const std::string name = to_lower_ascii(path.substr(path.find_last_of('/') + 1));
  const fs::path file = expand_path(attribute, current_file_.parent_path());
  if (name.starts_with("cuda ") && name.ends_with(".props")) {
    cuda_props_ = has_unknown_value(path) ? path : file.generic_string();
    if (has_unknown_value(path)) record_unevaluated(import, "the path of an Import");
  }
  // The caller models Microsoft's and NVIDIA's files.
  if (name.starts_with("microsoft.cpp.") || name.starts_with("cuda ") || name.starts_with("masm.")) return;
  if (!has_unknown_value(path) && is_file(file) && imported_files_.size() < kMaxImportCount) return evaluate_file(file);
  is_complete_ = false;
  record_unevaluated(import, has_unknown_value(path) ? "the path of an Import" : "the file of an Import");
}

void MsbuildEvaluation::record_unevaluated(const pugi::xml_node& element, std::string description) {
  if (unevaluated_.size() >= kMaxUnevaluatedCount) return;
  const XmlFile& xml = files_->load(current_file_);
  const std::string_view prefix = std::string_view(xml.file().text()).substr(0, xml.get_offset(element.name()));
  const size_t line = static_cast<size_t>(std::ranges::count(prefix, '\n')) + 1;
  unevaluated_.push_back({current_file_, line, std::move(description)});
}

fs::path MsbuildEvaluation::expand_path(std::string_view path, const fs::path& base_directory) const {
  return (base_directory / replace_all(expand_properties(decode_xml_text(path)), "\\", "/")).lexically_normal();
}

std::string MsbuildEvaluation::expand_property(const std::string& name) const {
  const auto property = properties_.find(to_lower_ascii(name));
  if (property != properties_.end()) return property->second;
  if (equals_ignoring_case(name, "MSBuildThisFileDirectory")) return current_file_.parent_path().string() + "/";
  // An upper-case name is an environment variable, which is empty when unset. Microsoft's files may define any other.
  const std::string variable = environment_->get(name);
  const bool is_variable = name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == std::string::npos;
  return variable.empty() && !is_variable ? kUnknownValue : variable;
}

std::string MsbuildEvaluation::expand_properties(std::string_view text) const {
  std::string result;
  for (size_t start = text.find("$("); start != std::string_view::npos; start = text.find("$(")) {
    const size_t end = text.find(')', start);
    if (end == std::string_view::npos || result.size() > kMaxValueBytes) return kUnknownValue;
    result += text.substr(0, start);
    result += expand_property(std::string(text.substr(start + 2, end - start - 2)));
    text.remove_prefix(end + 1);
  }
  return result.append(text);
}

std::optional<bool> MsbuildEvaluation::evaluate_condition_attribute(const pugi::xml_node& element) const {
  const std::string condition = decode_xml_text(element.attribute("Condition").value());
  if (condition.empty()) return true;
  const bool assigns_default =
      equals_ignoring_case(replace_all(condition, " ", ""), fmt::format("'$({})'==''", element.name()));
  if (assigns_default)
    return get_property(to_lower_ascii(element.name())).empty() && environment_->get(element.name()).empty();
  return condition.size() > kMaxConditionBytes ? std::nullopt : evaluate_logical_expression(condition);
}

std::optional<bool> MsbuildEvaluation::evaluate_logical_expression(std::string_view condition) const {
  const std::string lower = to_lower_ascii(condition);
  for (const std::string_view keyword : {" or ", " and "}) {
    const size_t offset = lower.find(keyword);
    if (offset == std::string::npos) continue;
    const bool has_parentheses = trim_whitespace(lower).starts_with('(') || lower.contains(" (");
    if (has_parentheses) return std::nullopt;
    const bool deciding_value = keyword == " or ";
    const std::optional<bool> left = evaluate_logical_expression(condition.substr(0, offset));
    const std::optional<bool> right = evaluate_logical_expression(condition.substr(offset + keyword.size()));
    if (left == deciding_value || right == deciding_value) return deciding_value;
    if (!left.has_value() || !right.has_value()) return std::nullopt;
    return !deciding_value;
  }
  return evaluate_comparison(condition);
}

// Exists('path'), 'a' == 'b' or 'a' != 'b'.
std::optional<bool> MsbuildEvaluation::evaluate_comparison(std::string_view condition) const {
  const std::string text = expand_properties(trim_whitespace(condition));
  if (has_unknown_value(text)) return std::nullopt;
  if (to_lower_ascii(text).starts_with("exists(")) {
    const fs::path path = expand_path(extract_between(text, "'", "'"), current_file_.parent_path());
    return is_file(path) || directory_exists(path);
  }
  const size_t offset = std::min(text.find("=="), text.find("!="));
  if (offset == std::string::npos || !text.starts_with('\'')) return std::nullopt;
  const bool is_equal =
      equals_ignoring_case(strip_single_quotes(text.substr(0, offset)), strip_single_quotes(text.substr(offset + 2)));
  return is_equal == (text[offset] == '=');
}

}  // namespace cudahost
