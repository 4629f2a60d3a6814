#include <algorithm>

#include "platform/files.hpp"
#include "shim/gnu/gnu_settings.hpp"
#include "shim/gnu/gnu_shim.hpp"
#include "shim/gnu/gnu_translation.hpp"
#include "shim/gnu/language_rule_check.hpp"
#include "shim/gnu/nvcc_launcher.hpp"
#include "shim/trace.hpp"

namespace cudahost {
namespace {

bool is_standard_option(const std::string& argument) {
  return argument.starts_with("-std=") || argument.starts_with("--std=") || argument == "--std" || argument == "-ansi";
}
bool is_generated_source(const std::string& argument) { return argument.ends_with(".cudafe1.cpp"); }

// CMake adds the libraries of this test program's link to every link with CUDA objects.
bool is_cmake_abi_object(const std::string& argument) { return argument.ends_with("CMakeCUDACompilerABI.cu.o"); }

Strings add_flags(Strings arguments, const GnuSettings& settings, bool is_preprocessing) {
  // `last_flags` follow the user's include directories and forced headers.
  const auto runtime_include = std::ranges::search(arguments, Strings{"-include", "cuda_runtime.h"}).begin();
  if (is_preprocessing) arguments.insert(runtime_include, settings.last_flags.begin(), settings.last_flags.end());
  arguments.insert(arguments.begin(), settings.first_flags.begin(), settings.first_flags.end());
  for (const CompileFlags& repair : settings.compile_flags) {
    const bool is_disabled = std::ranges::find_first_of(arguments, repair.unless_given) != arguments.end();
    if (!is_preprocessing && !is_disabled)
      arguments.insert(arguments.begin(), repair.flags.begin(), repair.flags.end());
  }
  return arguments;
}

}  // namespace

int run_gnu_shim(std::string_view settings_text, const Strings& arguments) {
  const GnuSettings settings = GnuSettings::parse(settings_text);
  require_compiler(settings.compiler);
  Command command{settings.compiler, settings.driver_flags};
  append(command.arguments, arguments);
  const bool has_host_standard = remove_added_standard(command.arguments, Environment::current());
  const bool is_preprocessing =
      std::ranges::contains(arguments, "-E") && std::ranges::contains(arguments, "-D__CUDACC__");
  std::string older_standard;
  // A .cpp file that nvcc passes on, and a user's link, stay as they are.
  if (is_preprocessing || std::ranges::any_of(arguments, is_generated_source) ||
      std::ranges::any_of(arguments, is_cmake_abi_object)) {
    command.arguments = add_flags(command.arguments, settings, is_preprocessing);
    if (!settings.standard.empty() && !has_host_standard && std::ranges::none_of(arguments, is_standard_option)) {
      older_standard = settings.standard;
      command.arguments.push_back(older_standard);
    }
  }
  trace(command);
  if (is_preprocessing) return preprocess_for_front_end(command, settings, older_standard);
  if (const auto source = std::ranges::find_if(arguments, is_generated_source); source != arguments.end()) {
    translate_for_host(*source, arguments);
    if (!older_standard.empty() && has_rule_check_request(read_file(*source)))
      return compile_and_compare_standards(command, older_standard);
  }
  return exec_process(command);
}

}  // namespace cudahost
