#include "cli/diagnosis_options.hpp"

#include "base/error.hpp"
#include "cli/documents.hpp"
#include "diagnoses/redact.hpp"
#include "platform/this_process.hpp"

namespace cudahost {
namespace {

void for_each_string(Json& value, const std::function<void(std::string&)>& visit) {
  if (value.is_string()) visit(value.get_ref<std::string&>());
  if (!value.is_structured()) return;
  for (const auto& item : value.items()) {
    if (item.key() != "code" && item.key() != "severity") for_each_string(item.value(), visit);
  }
}

Redactor make_redactor(const DiagnosisOptions& options) {
  Redactor redactor(Environment::current());
  for (const std::string& name : options.other_user_names) redactor.add_name(name);
  return redactor;
}

std::string redact_if_requested(const DiagnosisOptions& options, const std::string& text) {
  if (!options.redact) return text;
  Redactor redactor = make_redactor(options);
  redactor.add_names_from(text);
  return redactor.redact(text);
}

}  // namespace

std::vector<Option> DiagnosisOptions::append_options(std::vector<Option> options) {
  options.push_back({"--json", "", "Print one JSON document", &json});
  options.push_back({"--redact", "", "Take user names and home directories out of the report", &redact});
  return options;
}

int DiagnosisOptions::run_redacting_errors(const std::function<int()>& command) const {
  try {
    return command();
  } catch (const Error& error) {
    throw Error(error.exit(), redact_if_requested(*this, error.what()));
  }
}

void DiagnosisOptions::print_text(const std::string& text) const { print(stdout, redact_if_requested(*this, text)); }

void DiagnosisOptions::print_json(const std::string& command, Json fields) const {
  if (redact) {
    Redactor redactor = make_redactor(*this);
    for_each_string(fields, [&](const std::string& text) { redactor.add_names_from(text); });
    for_each_string(fields, [&](std::string& text) { text = redactor.redact(text); });
  }
  print_document(command, std::move(fields));
}

}  // namespace cudahost
