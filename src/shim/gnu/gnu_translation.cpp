#include "shim/gnu/gnu_translation.hpp"

#include <algorithm>

#include "base/option_values.hpp"
#include "base/version.hpp"
#include "platform/file_writing.hpp"
#include "platform/files.hpp"
#include "platform/this_process.hpp"
#include "shim/gnu/assignment_clauses.hpp"
#include "shim/gnu/function_attributes.hpp"
#include "shim/gnu/language_rule_check.hpp"
#include "shim/gnu/packed_members.hpp"
#include "shim/gnu/standard_check.hpp"
#include "shim/text/host_text.hpp"
#include "shim/text/layout_check.hpp"
#include "shim/text/translation.hpp"

namespace cudahost {
namespace {

CapabilityProbe make_probe(const Command& preprocess, const GnuSettings& settings) {
  CapabilityProbe probe{.dialect = {.is_clang = std::ranges::contains(settings.front_end_options, "--clang")},
                        .front_end_options = settings.front_end_options,
                        .host = {settings.compiler, settings.driver_flags, preprocess.environment}};
  for (const std::string& argument : preprocess.arguments) {
    if (argument.starts_with("-D__CUDA_ARCH__=")) probe.dialect.is_device_pass = true;
    if (argument.starts_with("-std=")) probe.dialect.standard_year = parse_standard_year(argument);
  }
  return probe;
}

// The front end has the fault in CUDA 12.0, and with clang in 12.4 too. The repair is harmless in the releases between.
bool ignores_assignment_clauses(const Command& preprocess, const Dialect& dialect) {
  const auto find_number = [&](std::string_view option) {
    const auto argument =
        std::ranges::find_if(preprocess.arguments, [&](const std::string& text) { return text.starts_with(option); });
    return argument == preprocess.arguments.end() ? "0" : argument->substr(option.size());
  };
  const auto toolkit =
      Version::parse(find_number("-D__CUDACC_VER_MAJOR__=") + '.' + find_number("-D__CUDACC_VER_MINOR__="));
  return dialect.standard_year >= 2020 && toolkit && *toolkit < Version{12, dialect.is_clang ? 9 : 4};
}

}  // namespace

int preprocess_for_front_end(const Command& preprocess, const GnuSettings& settings,
                             const std::string& older_standard) {
  Strings output_files = find_option_values(preprocess.arguments, {"-o"});
  // These cannot be read back.
  std::erase_if(output_files, [](const std::string& file) { return file == "-" || file == "/dev/stdout"; });
  ProcessResult process_result =
      output_files.empty() ? capture_output(preprocess, {.errors_apart = true}) : ProcessResult{run(preprocess)};
  print(stderr, process_result.errors);
  if (process_result.status != 0) return process_result.status;
  if (!output_files.empty()) process_result.output = read_file(output_files.back());
  if (!older_standard.empty()) require_same_headers(preprocess, older_standard, process_result.output);

  const CapabilityProbe probe = make_probe(preprocess, settings);
  const bool requests_rule_check =
      !older_standard.empty() && !probe.dialect.is_device_pass && has_rule_dependent_header(process_result.output);
  const auto run_passes = [&](const TokenList& tokens, Rewriter& rewriter) {
    if (probe.dialect.is_clang) {
      reject_attributed_function_types(tokens, probe.dialect, rewriter);
    } else {
      drop_nothrow_attributes(tokens, rewriter);
    }
    if (probe.dialect.is_device_pass) limit_packed_alignments(tokens, rewriter);
    if (ignores_assignment_clauses(preprocess, probe.dialect)) repeat_assignment_clauses(tokens, rewriter);
  };
  Translation translation = translate_for_front_end(std::move(process_result.output), probe, {run_passes});
  for (const std::string& error : translation.errors) print(stderr, error + '\n');
  if (!translation.errors.empty()) return 1;
  if (requests_rule_check) {
    translation.text += format_rule_check_request();
    translation.is_changed = true;
  }
  if (output_files.empty()) {
    print(stdout, translation.text);
  } else if (translation.is_changed) {
    write_file(output_files.back(), translation.text);
  }
  return 0;
}

void translate_for_host(const fs::path& generated_source, const Strings& arguments) {
  const std::string generated = read_file(generated_source);
  if (const auto restored = restore_host_text(generated)) write_file(generated_source, *restored);
  const fs::path stub_file = generated_source.parent_path() / find_stub_file_name(generated);
  write_file(stub_file, read_checked_stubs(stub_file, arguments));
}

}  // namespace cudahost
