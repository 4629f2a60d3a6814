#include "shim/gnu/front_end.hpp"

#include "base/error.hpp"
#include "platform/files.hpp"
#include "shim/text/capabilities.hpp"

namespace cudahost {
namespace {

// As nvcc derives it from the host's macros.
Strings get_emulation_options(const Macros& macros) {
  const auto format_version = [&](const char* major, const char* minor) {
    return fmt::format("{}{:02}00", get_macro_value(macros, major), get_macro_value(macros, minor));
  };
  if (macros.contains("__clang__"))
    return {"--clang", "--clang_version=" + format_version("__clang_major__", "__clang_minor__")};
  return {"--gnu_version=" + format_version("__GNUC__", "__GNUC_MINOR__")};
}

const char* select_base_standard(const Version& toolkit) {
  if (toolkit >= Version{11}) return "--c++17";
  return toolkit >= Version{9} ? "--c++14" : "--c++11";
}

std::string describe_exit(const ProcessResult& process_result) {
  const std::string_view output = trim_whitespace(process_result.output);
  const std::string_view last_line = output.substr(output.rfind('\n') + 1);
  return fmt::format("exit status {}{}{}", process_result.status, last_line.empty() ? "" : ": ", last_line);
}

}  // namespace

FrontEnd::FrontEnd(const Toolchain& toolchain, const Environment& environment)
    : command_{get_program_path(toolchain.toolkit), get_emulation_options(toolchain.host.macros), environment,
               directory_.path()},
      dialect_options_(get_dialect_options(toolchain)),
      has_cxx20_(toolchain.toolkit.version >= Version{12}),
      base_standard_(select_base_standard(toolchain.toolkit.version)) {
  append(command_.arguments, get_front_end_probe_options());
  command_.arguments.emplace_back("--parse_templates");
  if (!is_program(command_.program)) {
    throw_input_error(
        "nvcc's front end {} is missing, so the repairs for {} cannot be determined: reinstall the toolkit",
        command_.program, toolchain.host.name());
  }
  if (const ProcessResult process_result = parse("int number;", false); process_result.status != 0) {
    throw_input_error(
        "nvcc's front end {} fails on a trivial file in the dialect of {} ({}): reinstall the toolkit, or name another "
        "host",
        command_.program, toolchain.host.name(), describe_exit(process_result));
  }
}

fs::path FrontEnd::get_program_path(const Toolkit& toolkit) { return toolkit.nvcc.parent_path() / "cudafe++"; }

Strings FrontEnd::get_dialect_options(const Toolchain& toolchain) {
  Strings options = get_emulation_options(toolchain.host.macros);
  options.emplace_back(toolchain.toolkit.version >= Version{12} ? "--c++20"
                                                                : select_base_standard(toolchain.toolkit.version));
  return options;
}

bool FrontEnd::mishandles_probe(const GnuRepair& repair) const {
  if (repair.is_cxx20 && !has_cxx20_) return false;
  if (parse(repair.probe_source, repair.is_cxx20).status != 0) return true;
  return !repair.faulty_output.empty() &&
         read_file(directory_.path() / kProbeOutputFile).contains(repair.faulty_output);
}

Strings FrontEnd::filter_unknown_names(const Strings& builtins) const {
  return find_undefined_builtins(builtins, {command_.program, dialect_options_, command_.environment});
}

ProcessResult FrontEnd::parse(std::string_view code, bool is_cxx20) const {
  write_file(directory_.path() / "probe.ii", std::string(code) + '\n');
  Command command = command_;
  append(command.arguments, {is_cxx20 ? "--c++20" : base_standard_, "probe.ii"});
  ProcessResult process_result = capture_output(command, {.timeout = std::chrono::seconds(60)});
  if (process_result.timed_out)
    throw_input_error("nvcc's front end {} exceeded the timeout of 60 s: try again", command_.program);
  return process_result;
}

int query_front_end_standard(const Toolchain& toolchain, Strings options, Environment environment) {
  for (const char* name : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) environment.set(name, "");
  const bool must_succeed = options.empty();
  append(options, {"--dryrun", "-ccbin", toolchain.host.compiler.string(), "-c", "any.cu"});
  const Command dry_run{toolchain.toolkit.nvcc, options, environment};
  const ProcessResult process_result = capture_output(dry_run);
  if (must_succeed && process_result.status != 0) {
    throw_input_error("`{} --dryrun` fails with {} ({}): name another host", toolchain.toolkit.nvcc,
                      toolchain.host.name(), describe_exit(process_result));
  }
  return Version::find_in(extract_between(process_result.output, " --c++", " "))[0];
}

}  // namespace cudahost
