#include "launch/exec_environment.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/quoting.hpp"
#include "launch/build_tool_call.hpp"
#include "launch/cmake_directory.hpp"
#include "launch/shells.hpp"
#include "launch/startup_scripts.hpp"
#include "platform/files.hpp"
#include "platform/this_process.hpp"
#include "toolchain/nvcc_variables.hpp"

namespace cudahost {
namespace {

constexpr std::string_view kWrapperLabel = "build-tools";
constexpr const char* kExpectedCompilersFile = "compilers.json";
constexpr const char* kExecProgramVariable = "CUDAHOST_EXEC_PROGRAM";
constexpr const char* kWrappedCallVariable = "CUDAHOST_WRAPPED_CALL";
constexpr const char* kMakeHookFile = "cudahost-check.mk";
constexpr const char* kBashHookFile = "cudahost-bash-env.sh";
constexpr const char* kUserBashFileVariable = "CUDAHOST_EXEC_BASH_ENV";

// Reads the user's own BASH_ENV, whose value bash expands, and then undoes what start-up files did to the settings.
constexpr const char* kBashHook = R"sh(cudahost_path=$PATH
eval "cudahost_file=\"${{{0}-}}\""
if [ -f "$cudahost_file" ]; then . "$cudahost_file"; fi
if shopt -q login_shell || [ "$PATH" != "$cudahost_path" ]; then
{1}fi
unset cudahost_path cudahost_file
)sh";

// GNU Make reads the files in MAKEFILES before any other, however it was started. The empty rule keeps a project's
// match-anything rule from remaking this file, and projects expect their own file first in MAKEFILE_LIST.
constexpr const char* kMakeHook = R"make($(MAKEFILE_LIST): ;
MAKEFILE_LIST :=
ifneq ($(wildcard CMakeFiles/*/CMakeSystem.cmake),)
MAKEFILES :=
ifneq ($(shell [ ! -x "$$CUDAHOST_EXEC_PROGRAM" ] || "$$CUDAHOST_EXEC_PROGRAM" build-tool --check || echo failed),)
$(error cudahost exec refused this CMake directory)
endif
endif
)make";

// Keeps the empty entries of PATH, which name the working directory.
Environment remove_build_tool_hooks(Environment environment) {
  std::string path = kListSeparator + environment.get("PATH") + kListSeparator;
  for (const fs::path& directory : environment.get_directories("PATH")) {
    if (directory.parent_path().filename() == "shims" && directory.filename().string().starts_with(kWrapperLabel))
      path = replace_all(path, kListSeparator + directory.string() + kListSeparator, kListSeparator);
  }
  environment.set("PATH", path.size() < 2 ? "" : path.substr(1, path.size() - 2));
  if (fs::path(environment.get("MAKEFILES")).filename() == kMakeHookFile) environment.set("MAKEFILES", "");
  return environment;
}

// A build system may record a wrapper's path, so outside `exec` it only forwards.
Shim plan_build_tool_wrappers(const ShimStore& store, const Environment& environment) {
  // dash would drop the variables whose names it cannot parse, such as exported functions. -p skips $BASH_ENV.
  const char* interpreter = is_program("/bin/bash") ? "/bin/bash -p" : "/bin/sh";
  Shim wrappers;
  for (const char* name : kBuildToolNames) {
    const std::optional<fs::path> program = environment.find_program(name);
    if (!program) continue;
    wrappers.files[name] = fmt::format(
        "#!{0}\nif [ -x \"${{{1}-}}\" ]; then exec \"${1}\" build-tool -- {2} \"$@\"; fi\nexec {2} \"$@\"\n",
        interpreter, kExecProgramVariable, quote_for_shell(program->string()));
  }
  return store.assign_directory(kWrapperLabel, std::move(wrappers));
}

Shim plan_exec_directory(const ShimStore& store, const LaunchSettings& settings,
                         const std::optional<ExpectedCompilers>& expected) {
  Shim directory;
  for (const Shell shell : {Shell::bash, Shell::fish, Shell::csh})
    directory.files[get_script_name(shell)] = format_script(shell, settings, {});
  directory.files[kBashHookFile] =
      fmt::format(fmt::runtime(kBashHook), kUserBashFileVariable, format_exec_script_call(Shell::bash));
  if (expected) {
    directory.files[kExpectedCompilersFile] = serialize_expected_compilers(*expected);
    directory.files[kMakeHookFile] = kMakeHook;
  }
  return store.assign_directory("exec", std::move(directory));
}

// Start-up files reset PATH and read the applied choice, so the settings are also saved for shells to read again.
void add_shell_and_tool_hooks(Environment& environment, LaunchSettings settings,
                              const std::optional<ExpectedCompilers>& expected, const fs::path& home) {
  // The variable alone already disables the applied choice, which suffices if the files cannot be written.
  environment.set(kExecVariable, "/dev/null");
  try {
    const ShimStore store(home);
    if (const Shim wrappers = plan_build_tool_wrappers(store, environment); expected && !wrappers.files.empty()) {
      install(wrappers);
      environment.set(kExecProgramVariable, get_executable_path().string());
      settings.settings.push_back({Setting::Kind::first_directory, "PATH", wrappers.directory.string()});
      environment = LaunchSettings{{settings.settings.back()}}.apply_to(environment);
    }
    const Shim directory = plan_exec_directory(store, settings, expected);
    install(directory);
    environment.set(kExecVariable, directory.directory.string());
    // A non-interactive bash reads it after its login files, whether or not a choice is applied.
    if (const std::string file = environment.get("BASH_ENV"); fs::path(file).filename() != kBashHookFile)
      environment.set(kUserBashFileVariable, file);
    environment.set("BASH_ENV", (directory.directory / kBashHookFile).string());
    // Make has no quoting for these characters in MAKEFILES.
    const std::string make_hook = (directory.directory / kMakeHookFile).string();
    if (expected && environment.get("MAKEFILES").empty() &&
        make_hook.find_first_of(" \t\n:;=%#$*?[(\\") == std::string::npos) {
      environment.set("MAKEFILES", make_hook);
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a pair without a shim needs no writable home
  }
}

// The start-up files of a login or interactive shell may reset PATH, and only some shells read BASH_ENV after them.
// So the text of such a shell's -c first loads the settings again.
void prepend_settings_to_shell_command(Command& command) {
  const Strings shells{"sh", "ash", "dash", "bash", "zsh", "ksh", "ksh93", "mksh"};
  if (!std::ranges::contains(shells, command.program.filename().string())) return;
  Strings& arguments = command.arguments;
  std::string flags;
  size_t index = 0;
  for (; index < arguments.size() && (arguments[index].starts_with('-') || arguments[index].starts_with('+'));
       ++index) {
    const std::string& option = arguments[index];
    const bool is_long = option.starts_with("--");
    if (option == "--login" || option == "--interactive") flags += 'l';
    if (!is_long) flags += option;
    if (is_long ? option == "--rcfile" || option == "--init-file" : to_lower_ascii(option).contains('o')) ++index;
  }
  if (index >= arguments.size() || !flags.contains('c') || (!flags.contains('l') && !flags.contains('i'))) return;
  // On the same line, so that the shell's messages keep their line numbers.
  arguments[index].insert(0, fmt::format("{}; ", trim_whitespace(format_exec_script_call(Shell::bash))));
}

fs::path find_command_program(const std::string& name, const Environment& environment) {
  auto program = environment.find_program(name);
  // cmd.exe also searches the working directory.
  if (!program && runs_on_windows()) program = environment.find_program(".\\" + name);
  if (!program) throw_input_error("there is no program {} on PATH: check its name, or give its path", name);
  return *program;
}

PreparedCommand check_build_tool_call(Command command, const std::string& name,
                                      const std::optional<ExpectedCompilers>& expected) {
  const Environment unwrapped_environment = remove_build_tool_hooks(command.environment);
  const BuildToolCall call = parse_build_tool_call({command.program, command.arguments, unwrapped_environment});
  Strings warnings;
  if (expected && !call.cached_directory.empty())
    warnings = check_cmake_directory(call.cached_directory, *expected, command.environment);
  // CMake would record a wrapper as its build program.
  if (call.is_cmake_build && !runs_on_windows()) command.environment = unwrapped_environment;
  // Make starts $(MAKE) by its argv[0], so a bare name leads through the wrapper again.
  const bool is_wrapped_make = !call.is_cmake_build && (name == "make" || name == "gmake");
  std::string process_name = is_wrapped_make ? name : command.program.string();
  return {std::move(command), std::move(warnings), std::move(process_name)};
}

std::optional<ExpectedCompilers> read_expected_compilers(const Environment& environment) {
  const fs::path file = fs::path(environment.get(kExecVariable)) / kExpectedCompilersFile;
  if (!is_file(file)) return std::nullopt;
  ExpectedCompilers expected = parse_expected_compilers(read_file(file));
  // A shell inside `exec` may have switched to another toolchain with `env`.
  if (expected.nvcc_flags != environment.get(kInjectedFlagsVariable)) return std::nullopt;
  return expected;
}

}  // namespace

PreparedCommand prepare_exec_command(const Launch& launch, const ToolchainRequest& request, const fs::path& home,
                                     const Strings& arguments) {
  Environment environment = Environment::current();
  if (!runs_on_windows()) environment = remove_build_tool_hooks(environment);
  environment = launch.settings.apply_to(environment);
  const fs::path program = find_command_program(arguments.front(), environment);
  std::optional<ExpectedCompilers> expected;
  if (launch.invocation) {
    const Toolchain& toolchain = launch.invocation->toolchain;
    expected = get_expected_compilers(*launch.invocation, environment);
    if (!request.cuda.empty()) environment.set(kExecToolkitVariable, toolchain.toolkit.get_entry_point().string());
    if (!request.host.empty()) environment.set(kExecHostVariable, toolchain.host.compiler.string());
  }
  Strings warnings = launch.warnings;
  if (!runs_on_windows()) {
    add_shell_and_tool_hooks(environment, launch.settings, expected, home);
    append(warnings, upgrade_startup_scripts());
  }
  PreparedCommand prepared = check_build_tool_call({program, {arguments.begin() + 1, arguments.end()}, environment},
                                                   arguments.front(), expected);
  if (!runs_on_windows()) prepend_settings_to_shell_command(prepared.command);
  append(prepared.warnings, warnings);
  const Strings checked_programs{"nvcc", "cmake", "ctest", "ninja"};
  if (!std::ranges::contains(checked_programs, to_lower_ascii(program.stem().string())))
    prepared.watched_compilers = expected;
  return prepared;
}

PreparedCommand prepare_wrapped_build_tool(const fs::path& default_program, const Strings& arguments) {
  const std::string name = default_program.filename().string();
  Command command{default_program, arguments};
  Environment& environment = command.environment;
  const Environment unwrapped_environment = remove_build_tool_hooks(environment);
  command.program = unwrapped_environment.find_program(name).value_or(default_program);

  // The program may itself be a wrapper that searches PATH, as pyenv's are, and would find this one again.
  const std::string call_hash = hash_bytes(fmt::format("{} {}", fs::current_path(), command.line()));
  if (environment.get(kWrappedCallVariable) == call_hash) environment = unwrapped_environment;
  environment.set(kWrappedCallVariable, call_hash);

  return check_build_tool_call(command, name, read_expected_compilers(environment));
}

void check_working_cmake_directory() {
  const Environment environment = Environment::current();
  if (const auto expected = read_expected_compilers(environment)) check_cmake_directory(".", *expected, environment);
}

}  // namespace cudahost
