#include "base/option_values.hpp"

#include <algorithm>

namespace cudahost {

Strings find_option_values(const Strings& arguments, std::initializer_list<std::string_view> spellings) {
  Strings values;
  for (size_t index = 0; index < arguments.size(); ++index) {
    const std::string& argument = arguments[index];
    const auto* option = std::ranges::find_if(spellings, [&](std::string_view name) {
      return argument.starts_with(name) &&
             (argument == name || argument[name.size()] == '=' || name.size() == 2 || name == "-isystem");
    });
    if (option == spellings.end()) continue;
    if (argument != *option) {
      values.push_back(argument.substr(option->size() + (argument[option->size()] == '=' ? 1 : 0)));
    } else if (index + 1 < arguments.size()) {
      values.push_back(arguments[++index]);
    }
  }
  return values;
}

}  // namespace cudahost
