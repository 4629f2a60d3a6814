#include "support/diagnosis.hpp"

#include "base/error.hpp"
#include "base/json.hpp"
#include "diagnoses/finding.hpp"

namespace cudahost::tests {

Diagnosis::Diagnosis(const ProcessResult& process_result) : status(process_result.status), text(process_result.output) {
  if (!Json::accept(text)) throw_input_error("no JSON document: {}{}", text, process_result.errors);
  const Json findings = Json::parse(text).at("findings");
  for (const Json& finding : findings) codes.push_back(finding.at("code"));
  for (const Json& fix : findings.empty() ? Json::array() : findings.front().at("fixes")) {
    const Strings arguments = fix.at("command");
    if (!arguments.empty())
      commands.emplace_back(arguments.begin() + (arguments.front() == "cudahost" ? 1 : 0), arguments.end());
  }
}

Strings Diagnosis::command_for(const Strings& build) const {
  if (commands.empty()) throw_input_error("no fix has a command: {}", text);
  Strings arguments = commands.front();
  if (arguments.back() == kBuildCommand) {
    arguments.pop_back();
    append(arguments, build);
  }
  return arguments;
}

}  // namespace cudahost::tests
