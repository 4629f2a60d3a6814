#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "platform/environment.hpp"
#include "project/unevaluated.hpp"
#include "project/xml_file.hpp"

// The subset of MSBuild's evaluation that hand-written and generated C++ projects use. It runs no task or function.
namespace cudahost {

// Properties or metadata, by lower-case name.
using MsbuildValues = std::map<std::string, std::string>;

// Parses each file once for all the configurations of a project.
class XmlFileCache {
 public:
  const XmlFile& load(const fs::path& path);

 private:
  std::map<fs::path, std::unique_ptr<XmlFile>> files_;
};

// One configuration of one project. All names are in lower case.
class MsbuildEvaluation {
 public:
  struct Item {
    std::string type;
    fs::path file;
    MsbuildValues metadata;  // without that of the item definitions
  };

  // get_unevaluated() reports a property or metadata with an unknown value only if its name is in `relevant_names`,
  // because most projects have many that depend on Microsoft's files.
  MsbuildEvaluation(XmlFileCache& files, const fs::path& project, const Environment& environment,
                    MsbuildValues initial_properties, std::set<std::string> relevant_names);

  [[nodiscard]] std::string get_property(const std::string& name) const;
  // From the item definitions, as in ("cudacompile", "runtime").
  [[nodiscard]] std::string get_metadata(const std::string& item_type, const std::string& name) const;
  [[nodiscard]] const std::vector<Item>& get_items() const { return items_; }
  // The path in the import of NVIDIA's props, with forward slashes; empty if there is none.
  [[nodiscard]] const std::string& get_cuda_props() const { return cuda_props_; }
  // False if an import could not be followed, so that any setting may have been missed.
  [[nodiscard]] bool is_complete() const { return is_complete_; }
  [[nodiscard]] const std::vector<UnevaluatedConstruct>& get_unevaluated() const { return unevaluated_; }

 private:
  // `is_certain` is false below a condition that could not be evaluated.
  void evaluate_file(const fs::path& file);
  void evaluate_nearest_file(const char* name);
  void evaluate_children(const pugi::xml_node& parent, bool is_certain);
  void evaluate_element(const pugi::xml_node& element, bool is_certain);
  void evaluate_values(const pugi::xml_node& parent, bool is_certain, MsbuildValues& values,
                       const MsbuildValues* inherited);
  void evaluate_import(const pugi::xml_node& import, bool is_certain);
  void record_unevaluated(const pugi::xml_node& element, std::string description);

  // These return no value for a condition that cannot be evaluated.
  [[nodiscard]] std::optional<bool> evaluate_condition_attribute(const pugi::xml_node& element) const;
  [[nodiscard]] std::optional<bool> evaluate_logical_expression(std::string_view condition) const;
  [[nodiscard]] std::optional<bool> evaluate_comparison(std::string_view condition) const;

  [[nodiscard]] std::string expand_properties(std::string_view text) const;
  [[nodiscard]] std::string expand_property(const std::string& name) const;
  [[nodiscard]] fs::path expand_path(std::string_view path, const fs::path& base_directory) const;

  XmlFileCache* files_;
  const Environment* environment_;
  MsbuildValues properties_;
  std::set<std::string> relevant_names_;
  std::map<std::string, MsbuildValues> item_definitions_;
  std::vector<Item> items_;
  std::set<fs::path> imported_files_;
  fs::path project_directory_;
  fs::path current_file_;
  std::string cuda_props_;
  bool is_complete_ = true;
  std::vector<UnevaluatedConstruct> unevaluated_;
};

}  // namespace cudahost
