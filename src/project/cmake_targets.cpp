#include "project/cmake_targets.hpp"

#include <algorithm>

#include "base/quoting.hpp"
#include "platform/files.hpp"
#include "project/cmake_codemodel.hpp"

namespace cudahost {
namespace {

using FlagsByTarget = std::map<std::string, CMakeTargetFlags>;

Strings get_compile_group_flags(const Json& group) {
  Strings flags;
  for (const Json& fragment : group.value("compileCommandFragments", Json::array()))
    append(flags, split_windows_arguments(fragment.at("fragment").get<std::string>()));
  return flags;
}

IncludeSettings get_compile_group_settings(const Json& group, const fs::path& build_directory) {
  IncludeSettings settings;
  for (const Json& include : group.value("includes", Json::array()))
    settings.directories.emplace_back(include.at("path").get<std::string>());
  for (const Json& definition : group.value("defines", Json::array()))
    settings.definitions.push_back(definition.at("define").get<std::string>());
  settings.add_flags(get_compile_group_flags(group), build_directory);
  return settings;
}

CMakeTargetFlags parse_target_flags(const Json& target, const CMakeCodemodel& codemodel) {
  CMakeTargetFlags result;
  for (const Json& group : target.at("compileGroups")) {
    const auto language = group.at("language").get<std::string>();
    if (language == "CXX") result.cxx_flag_lists.insert(get_compile_group_flags(group));
    if (language != "CUDA") continue;
    auto& sources =
        result
            .cuda_sources[get_compile_group_flags(group)][get_compile_group_settings(group, codemodel.build_directory)];
    for (const Json& index : group.at("sourceIndexes")) {
      const Json& source = target.at("sources").at(index.get<size_t>());
      sources.insert(codemodel.source_directory / source.at("path").get<std::string>());
    }
  }
  return result;
}

// Empty if there is no usable reply.
FlagsByTarget read_flags_from_reply(const fs::path& build_directory) {
  try {
    const CMakeCodemodel codemodel = read_cmake_codemodel(build_directory).value_or(CMakeCodemodel());
    FlagsByTarget targets;
    for (const CMakeCodemodel::Configuration& configuration : codemodel.configurations) {
      const std::string suffix = codemodel.configurations.size() > 1 ? "_" + configuration.name : "";
      for (const Json& target : configuration.targets) {
        if (!target.contains("compileGroups")) continue;
        targets[target.at("name").get<std::string>() + suffix] = parse_target_flags(target, codemodel);
      }
    }
    return targets;
  } catch (const Json::exception&) {
    return {};
  }
}

// "app_unscanned_Release" becomes "app_Release", and "app_unscanned_" becomes "app".
std::string get_ninja_target_name(std::string_view rule) {
  const std::string name = replace_all(replace_all(rule, "_unscanned_", "_"), "_scanned_", "_");
  return name.substr(0, name.find_last_not_of('_') + 1);
}

// Ninja escapes a space or a colon in a path with $.
std::string parse_first_ninja_path(std::string_view paths) {
  std::string path;
  for (size_t index = 0; index < paths.size() && paths[index] != ' '; ++index) {
    if (paths[index] == '$' && index + 1 < paths.size()) ++index;
    path += paths[index];
  }
  return path;
}

// A statement like "build OBJECT: CUDA_COMPILER__app_unscanned_Release SOURCE", with the values of its variables.
struct NinjaStatement {
  std::string_view line;
  std::map<std::string_view, std::string_view> variables;
};

void add_ninja_statement(NinjaStatement& statement, const fs::path& build_directory, FlagsByTarget& targets) {
  const std::string_view line = statement.line;
  const std::string_view cuda_rule = extract_between(line, ": CUDA_COMPILER__", " ");
  const std::string_view rule = cuda_rule.empty() ? extract_between(line, ": CXX_COMPILER__", " ") : cuda_rule;
  if (rule.empty()) return;
  CMakeTargetFlags& target = targets[get_ninja_target_name(rule)];
  const Strings flags = split_windows_arguments(statement.variables["FLAGS"]);
  if (cuda_rule.empty()) {
    target.cxx_flag_lists.insert(flags);
    return;
  }
  IncludeSettings settings;
  for (const char* name : {"DEFINES", "INCLUDES", "FLAGS"})
    settings.add_flags(split_windows_arguments(statement.variables[name]), build_directory);
  const size_t inputs_offset = static_cast<size_t>(rule.data() - line.data()) + rule.size() + 1;
  target.cuda_sources[flags][settings].insert(build_directory / parse_first_ninja_path(line.substr(inputs_offset)));
}

void add_ninja_targets(const fs::path& file, const fs::path& build_directory, FlagsByTarget& targets) {
  const std::string text = read_file(file) + "\nbuild ";
  NinjaStatement statement;
  for (const std::string_view line : split_lines(text)) {
    if (const size_t separator = line.find(" = "); line.starts_with("  ") && separator != std::string_view::npos)
      statement.variables[trim_whitespace(line.substr(0, separator))] = line.substr(separator + 3);
    if (!line.starts_with("build ")) continue;
    add_ninja_statement(statement, build_directory, targets);
    statement = {line};
  }
}

// The variables of flags.make, by their references: "$(CUDA_FLAGS)".
using MakeVariables = std::map<std::string, Strings>;

// A recipe in build.make ends in "$(CUDA_FLAGS) OWN_FLAGS [-MD ...] -x cu -c SOURCE -o OBJECT".
void add_make_recipe(std::string_view recipe, const MakeVariables& variables, const fs::path& working_directory,
                     CMakeTargetFlags& target) {
  const Strings words = split_windows_arguments(recipe);
  const auto flags_reference = std::ranges::find(words, "$(CUDA_FLAGS)");
  const auto language_option = std::find(flags_reference, words.end(), "-x");
  const auto output_option = std::find(language_option, words.end(), "-o");
  if (output_option == words.end() || !variables.contains(*flags_reference)) return;

  Strings flags = variables.at(*flags_reference);
  flags.insert(flags.end(), flags_reference + 1, std::find(flags_reference, language_option, "-MD"));
  Strings arguments;
  for (auto word = words.begin(); word != language_option; ++word)
    append(arguments, variables.contains(*word) ? variables.at(*word) : Strings{*word});
  IncludeSettings settings;
  settings.add_flags(arguments, working_directory);
  target.cuda_sources[flags][settings].insert(working_directory / *(output_option - 1));
}

// flags.make lists a source's own flags in a comment, as in "# Custom options: a.cu.o_OPTIONS = -O1;-G".
MakeVariables add_make_flags(std::string_view flags_file, CMakeTargetFlags& target) {
  MakeVariables variables;
  std::map<std::string_view, Strings> flags_by_object;
  for (const std::string_view line : split_lines(flags_file)) {
    const std::string_view name = line.substr(0, line.find(" ="));
    const std::string_view value = line.substr(line.find('=') + 1);
    if (name == "CXX_FLAGS") target.cxx_flag_lists.insert(split_windows_arguments(value));
    if (name.starts_with("CUDA_")) variables[fmt::format("$({})", name)] = split_windows_arguments(value);
    if (name == "CUDA_FLAGS") target.cuda_sources.try_emplace(split_windows_arguments(value));
    const bool is_custom = name.starts_with("# Custom flags:") || name.starts_with("# Custom options:");
    if (!is_custom || !name.contains(".cu.o")) continue;
    const std::string_view object = name.substr(0, name.rfind('_')).substr(name.find(':'));
    append(flags_by_object[object], split_windows_arguments(replace_all(value, ";", " ")));
  }
  for (const auto& [object, own_flags] : flags_by_object) {
    Strings flags = variables["$(CUDA_FLAGS)"];
    append(flags, own_flags);
    target.cuda_sources.try_emplace(flags);
  }
  return variables;
}

void add_make_targets(const fs::path& build_directory, FlagsByTarget& targets) {
  const std::string list = read_file_if_present(build_directory / "CMakeFiles" / "TargetDirectories.txt").value_or("");
  for (const fs::path target_directory : split_lines(list)) {
    const auto flags_file = read_file_if_present(target_directory / "flags.make");
    if (!flags_file) continue;
    CMakeTargetFlags& target = targets[target_directory.stem().string()];
    const MakeVariables variables = add_make_flags(*flags_file, target);
    if (target.cuda_sources.empty()) continue;
    const std::string recipes = read_file_if_present(target_directory / "build.make").value_or("");
    for (const std::string_view line : split_lines(recipes)) {
      if (line.contains("$(CUDA_FLAGS)"))
        add_make_recipe(line, variables, target_directory.parent_path().parent_path(), target);
    }
  }
}

}  // namespace

std::map<std::string, CMakeTargetFlags> read_cmake_target_flags(const fs::path& build_directory) {
  FlagsByTarget targets = read_flags_from_reply(build_directory);
  if (!targets.empty()) return targets;
  for (const char* pattern : {"build.ninja", "CMakeFiles/impl-*"}) {
    for (const fs::path& file : glob_paths(build_directory, pattern)) add_ninja_targets(file, build_directory, targets);
  }
  add_make_targets(build_directory, targets);
  return targets;
}

}  // namespace cudahost
