#include "apply/request.hpp"

#include "base/quoting.hpp"

namespace cudahost {

Strings Request::command() const {
  Strings arguments{"apply"};
  // The location of the props file determines the scope of an in-place edit.
  append(arguments, scope_key.in_place ? Strings{"--in-place"} : get_scope_options(scope_key));
  const auto add = [&](const char* option, const std::string& value) {
    if (!value.empty()) append(arguments, {option, value});
  };
  add("--props", rule.props.string());
  add("--host", rule.host);
  add("--cuda", rule.cuda);
  add("--toolset", rule.toolset);
  if (integrate) arguments.emplace_back("--integrate");
  if (opencl) arguments.emplace_back("--opencl");
  add("--copy-to", copy_to.string());
  return arguments;
}

Strings get_scope_options(const ScopeKey& scope_key) {
  if (scope_key.scope == Scope::project) return {"--project", scope_key.project.string()};
  return {fmt::format("--{}", to_string(scope_key.scope))};
}

std::string format_cudahost_command(const Strings& arguments) { return "cudahost " + format_command_line(arguments); }

}  // namespace cudahost
