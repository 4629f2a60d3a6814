#include "platform/environment.hpp"

#include <algorithm>
#include <cctype>

#include "platform/files.hpp"

namespace cudahost {

bool Environment::NameOrder::operator()(const std::string& left, const std::string& right) const {
  const auto key = [](unsigned char character) { return kOnWindows ? std::toupper(character) : character; };
  return std::ranges::lexicographical_compare(left, right, {}, key, key);
}

void Environment::add(std::string_view assignment) {
  // Windows keeps each drive's working directory in a name that starts with "=".
  const size_t equals = assignment.find('=', 1);
  if (equals != std::string_view::npos) variables_.emplace(assignment.substr(0, equals), assignment.substr(equals + 1));
}

Environment Environment::parse_block(std::string_view block) {
  Environment environment;
  for (const std::string_view assignment : split(block, {"\0", 1})) environment.add(assignment);
  return environment;
}

std::string Environment::get(const std::string& name) const {
  const auto found = variables_.find(name);
  return found == variables_.end() ? std::string() : found->second;
}

void Environment::set(const std::string& name, std::string value) {
  if (value.empty()) {
    variables_.erase(name);
  } else {
    variables_[name] = std::move(value);
  }
}

Paths Environment::get_directories(const std::string& name) const {
  Paths result;
  const std::string list = kOnWindows ? replace_all(get(name), "\"", "") : get(name);
  for (const std::string_view directory : split(list, kListSeparator)) result.emplace_back(directory);
  return result;
}

void Environment::set_directories(const std::string& name, const Paths& directories) {
  Strings texts;
  for (const fs::path& directory : directories) texts.push_back(directory.string());
  set(name, join_strings(texts, kListSeparator));
}

void Environment::prepend_directories(const std::string& name, Paths directories) {
  for (const fs::path& directory : this->get_directories(name)) directories.push_back(directory);
  set_directories(name, directories);
}

std::optional<fs::path> Environment::find_program(const std::string& name) const {
  const Strings suffixes = kOnWindows ? Strings{".exe", ".com", ".bat", ".cmd", ""} : Strings{""};
  for (const fs::path& directory : fs::path(name).has_parent_path() ? Paths{"."} : get_directories("PATH")) {
    for (const std::string& suffix : suffixes) {
      if (const fs::path program = directory / (name + suffix); is_program(program)) return normalize_path(program);
    }
  }
  return std::nullopt;
}

}  // namespace cudahost
