#include "shim/gnu/language_rule_check.hpp"

#include <algorithm>
#include <array>
#include <boost/core/demangle.hpp>
#include <future>
#include <optional>

#include "base/error.hpp"
#include "base/option_values.hpp"
#include "platform/file_writing.hpp"
#include "platform/files.hpp"
#include "shim/gnu/standard_check.hpp"
#include "shim/text/host_text.hpp"
#include "shim/trace.hpp"

namespace cudahost {
namespace {

constexpr std::string_view kRuleCheckRequest = "// cudahost compares this file under two standards";

// These write other files, or put a time or the standard's name into the assembly.
constexpr std::array<std::string_view, 8> kIncidentalOptionPrefixes{
    "--coverage", "-ftest-coverage", "-fprofile", "-flto", "-frecord-", "-fverbose-asm", "-save-temps", "-fdump-"};

bool is_incidental_option(const std::string& argument) {
  return std::ranges::any_of(kIncidentalOptionPrefixes,
                             [&](std::string_view prefix) { return argument.starts_with(prefix); });
}

ProcessResult compile_for_comparison(Command command, const Strings& options, const std::string& output) {
  Strings& arguments = command.arguments;
  remove_output_option(arguments);
  std::erase_if(arguments, is_incidental_option);
  append(arguments, options);
  append(arguments, {"-w", "-o", output});
  trace(command);
  return capture_output(command, {.errors_apart = true});
}

ProcessResult compile_to_assembly(const Command& command, Strings options) {
  append(options, {"-S", "-g0"});
  return compile_for_comparison(command, options, "-");
}

// Empty if the compile fails.
std::string compile_to_object(const Command& command) {
  const TemporaryDirectory directory;
  const fs::path object = directory.path() / "default.o";
  return compile_for_comparison(command, {}, object.string()).status == 0 ? read_file(object) : "";
}

// GCC numbers them by the functions that it has parsed, which include those that it does not emit.
std::string remove_label_numbers(std::string_view line) {
  std::string text;
  bool is_in_label = false;
  for (size_t index = 0; index < line.size(); ++index) {
    const auto character = static_cast<unsigned char>(line[index]);
    is_in_label = line.substr(index).starts_with(".L") || (is_in_label && std::isalnum(character) != 0);
    if (!is_in_label || std::isdigit(character) == 0) text += line[index];
  }
  return text;
}

// The demangled symbol in which two assembly files first differ, apart from the numbers of local labels.
std::optional<std::string> find_first_differing_symbol(std::string_view left, std::string_view right) {
  const auto left_lines = split(left, "\n");
  const auto right_lines = split(right, "\n");
  const auto [left_line, right_line] =
      std::ranges::mismatch(left_lines, right_lines, [](std::string_view first, std::string_view second) {
        return first == second || remove_label_numbers(first) == remove_label_numbers(second);
      });
  if (left_line == left_lines.end() && right_line == right_lines.end()) return std::nullopt;
  // A symbol starts with .type, and a function ends with its size. A difference between two belongs to the second.
  std::string symbol;
  for (auto line = left_lines.begin(); line != left_lines.end() && (line < left_line || symbol.empty()); ++line) {
    if (line->starts_with("\t.type\t")) symbol = extract_between(*line, ".type\t", ",");
    if (line->starts_with("\t.size\t") && line->contains('-')) symbol.clear();
  }
  return boost::core::demangle(symbol.c_str());
}

void require_same_assembly(const Command& compile, const Command& default_compile, const std::string& older_standard) {
  // Without optimization it is faster, but an intrinsic may need it for an immediate operand.
  for (const Strings& options : {Strings{"-O0"}, Strings{}}) {
    auto pending_result = std::async(std::launch::async, compile_to_assembly, default_compile, options);
    const ProcessResult older_result = compile_to_assembly(compile, options);
    const ProcessResult default_result = pending_result.get();
    if (older_result.status != 0) continue;
    if (default_result.status != 0) {
      throw_error(ExitCode::check_failed,
                  "this .cu file and its headers compile under {}, nvcc's default, and not under the host's newer "
                  "default, which a .cpp file gets: give both compilers the same -std\n{}",
                  older_standard, trim_whitespace(default_result.errors));
    }
    if (const auto symbol = find_first_differing_symbol(older_result.output, default_result.output)) {
      throw_error(ExitCode::check_failed,
                  "the code at '{}' has another meaning under {}, nvcc's default, than under the host's newer default, "
                  "which a .cpp file gets: give both compilers the same -std",
                  *symbol, older_standard);
    }
    return;
  }
}

}  // namespace

bool has_rule_check_request(std::string_view generated) { return generated.contains(kRuleCheckRequest); }

std::string format_rule_check_request() { return '\n' + attach_host_text("", kRuleCheckRequest); }

int compile_and_compare_standards(const Command& compile, const std::string& older_standard) {
  const Strings outputs = find_option_values(compile.arguments, {"-o"});
  Command default_compile = compile;
  std::erase(default_compile.arguments, older_standard);
  // Equal objects prove it with one more compile, beside the real one. Debug information would name the standard.
  const bool compares_objects =
      !outputs.empty() && std::ranges::none_of(compile.arguments, [](const std::string& argument) {
        return is_incidental_option(argument) || argument.starts_with("-g") || argument.starts_with("-M");
      });
  std::future<std::string> default_object;
  if (compares_objects) default_object = std::async(std::launch::async, compile_to_object, default_compile);
  if (const int status = run(compile); status != 0) return status;
  if (compares_objects && default_object.get() == read_file(outputs.back())) return 0;
  try {
    require_same_assembly(compile, default_compile, older_standard);
  } catch (const Error&) {
    for (const std::string& output : outputs) {
      if (is_file(output)) fs::remove(output);
    }
    throw;
  }
  return 0;
}

}  // namespace cudahost
