#include "shim/msvc/bridge.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/quoting.hpp"
#include "platform/code_page.hpp"
#include "platform/file_writing.hpp"
#include "platform/files.hpp"
#include "platform/this_process.hpp"
#include "shim/msvc/extension_notes.hpp"
#include "shim/msvc/front_end_text.hpp"
#include "shim/msvc/generated.hpp"
#include "shim/msvc/lookup_check.hpp"
#include "shim/msvc/markers.hpp"
#include "shim/msvc/repairs.hpp"
#include "shim/msvc/version_probe.hpp"
#include "shim/text/host_text.hpp"
#include "shim/text/layout_check.hpp"
#include "shim/trace.hpp"

namespace cudahost {
namespace {

// NVIDIA's scan passes neither nvcc's macros nor the project's standard, and ends at the #error that CCCL then reaches.
Strings get_dependency_scan_flags() {
  return {"-DCCCL_DISABLE_CTK_COMPATIBILITY_CHECK", "-DCCCL_IGNORE_DEPRECATED_CPP_DIALECT"};
}

// For cl.exe and icl, which read nvcc's arguments and write its dialect as they are.
int run_plain_step(const ClCall& call, Command command, const fs::path& toolset) {
  if (call.step == ClCall::Step::dependency_scan) append(command.arguments, get_dependency_scan_flags());
  if (const auto answer = answer_version_probe(command)) {
    print(stderr, answer->errors);
    print(stdout, answer->output);
    return 0;
  }
  trace(command);
  if (call.step != ClCall::Step::preprocess_cuda || !call.has("E")) return exec_process(command);
  const ProcessResult process_result = capture_output(command, {.errors_apart = true});
  print(stderr, process_result.errors);
  if (process_result.status == 0) print(stdout, translate_markers(process_result.output, {toolset}));
  return process_result.status;
}

class Bridge {
 public:
  Bridge(const MsvcShimSettings& settings, const ClCall& call, const Command& given, fs::path toolset)
      : settings_(settings),
        call_(call),
        command_{given.program, call.arguments, given.environment},
        toolset_(std::move(toolset)) {
    // nvcc gives every step the same flags, so each step gets some that it has no use for.
    add_first({"-Qunused-arguments"});
    if (settings.target == Target::x86) add_first({"-m32"});
    // cl.exe's objects name their OpenMP runtime. clang names it only when it runs the linker itself.
    if (settings.kind == HostKind::clang_cl && call.find_value("openmp").value_or("-") != "-") {
      add_first({"-Xclang", "--dependent-lib=libomp"});
    }
  }

  int run_step() {
    using enum ClCall::Step;
    if (!call_.unsupported_options.empty()) {
      throw_input_error("{} does not implement the cl.exe option {}: remove it from the host compiler's options",
                        to_string(settings_.kind), join_strings(call_.unsupported_options, ", "));
    }
    if (call_.step == preprocess_cuda || call_.step == dependency_scan) add_cuda_preprocessor_flags();
    if (call_.step == dependency_scan) return scan_dependencies();
    if (call_.step == generated) return compile_generated();
    if (call_.step == plain) add_first({"-I" + (get_header_directory() / kCppHeaderDirectory).string()});
    if (call_.step == link_stub) add_link_stub_flags();
    if (call_.step == link && requests_bitcode()) add_first({"-fuse-ld=lld"});
    return call_.preprocesses() ? preprocess() : run(write_response_file());
  }

 private:
  [[nodiscard]] bool has(std::string_view repair) const { return settings_.has_repair(repair); }

  [[nodiscard]] fs::path get_header_directory() const {
    return normalize_path(get_executable_path().parent_path() / settings_.front_headers);
  }

  [[nodiscard]] bool requests_bitcode() const {
    return has(kLinkTimeOptimization) &&
           (call_.has_prefix("flto") || call_.has_prefix("clang:-flto") || call_.has("Qipo"));
  }

  // In front, so that the user's own flags win.
  void add_first(const Strings& flags) {
    command_.arguments.insert(command_.arguments.begin(), flags.begin(), flags.end());
  }

  // nvcc's own response files are in a code page that clang does not read.
  Command write_response_file() {
    if (!call_.for_linker.empty()) command_.arguments.emplace_back("-link");
    append(command_.arguments, call_.for_linker);
    trace(command_);
    const fs::path file = scratch_.path() / "arguments.rsp";
    write_file(file, join_windows_arguments(command_.arguments));
    return {command_.program, {"@" + file.string()}, command_.environment};
  }

  void add_link_stub_flags() {
    command_.arguments.emplace_back("-w");
    // The stub has a module section only if this file registers a module, and nvlink misreads an empty section.
    const std::string registrations = replace_all(call_.find_value("DREGISTERLINKBINARYFILE=").value_or(""), "\"", "");
    if (!has(kSectionAttributes) || !read_file_if_present(registrations).value_or("").contains("DEFINE_REGISTER_FUNC"))
      return;
    const fs::path header = scratch_.path() / "module_section.h";
    write_file(header, kWritableModuleSection);
    add_first({"-FI" + header.string()});
  }

  void add_cuda_preprocessor_flags() {
    for (const ClRepair& repair : get_cl_repairs()) {
      if (has(repair.name)) add_first(repair.preprocess_flags);
    }
    add_first({"-I" + get_header_directory().string()});
    const std::string msvc_include = (toolset_ / "include").generic_string();
    add_first({fmt::format("-D__CUDAHOST_MSVC_VADEFS=\"{}/vadefs.h\"", msvc_include),
               fmt::format("-D__CUDAHOST_MSVC_STDARG=\"{}/stdarg.h\"", msvc_include)});
    if (settings_.kind == HostKind::icx_cl) put_intel_headers_last();
  }

  // Intel's own <math.h> conflicts with CUDA's. It stays ahead of INCLUDE whatever the flags say, but not ahead of
  // these.
  void put_intel_headers_last() {
    for (const fs::path& directory : command_.environment.get_directories("INCLUDE")) {
      const auto contains_directory = [&](const fs::path& own) { return is_inside(normalize_path(directory), own); };
      if (is_file(directory / "math.h") && std::ranges::none_of(settings_.host_includes, contains_directory)) {
        command_.arguments.push_back("-external:I" + directory.string());
      }
    }
  }

  // Makes the command preprocess into a temporary file, and returns its path.
  fs::path redirect_preprocessor_output() {
    fs::path file = scratch_.path() / "preprocessed.ii";
    std::erase_if(command_.arguments, [](const std::string& argument) {
      return argument == "-E" || argument == "-P" || argument.starts_with("-Fi");
    });
    // icx-cl would write #line, which does not tell system headers apart.
    add_first({"-clang:-fno-use-line-directives", "-P", "-Fi" + file.string()});
    return file;
  }

  // The task reads only the -showIncludes lines, which cl.exe -E prints on standard error.
  int scan_dependencies() {
    redirect_preprocessor_output();
    add_first(get_dependency_scan_flags());
    add_first({"-w", "-clang:-ferror-limit=0"});
    const ProcessResult process_result = capture_output(write_response_file());
    print(stderr, process_result.output);
    return process_result.status;
  }

  // A compiler cache replaces nvcc's -E with -P and -Fi.
  void write_preprocessor_output(std::string_view text) const {
    if (!call_.has("P")) return print(stdout, text);
    const auto path = call_.find_value("Fi");
    if (!path) throw_input_error("the option -P needs -Fi with the path of the output file");
    write_file(*path, text);
  }

  int preprocess() {
    const fs::path file = redirect_preprocessor_output();
    if (const int status = run(write_response_file()); status != 0) return status;
    if (call_.step != ClCall::Step::preprocess_cuda) {
      write_preprocessor_output(translate_markers(read_file(file), {.from_clang = true}));
      return 0;
    }
    const Translation translation = translate_clang_cl_output(read_file(file), settings_, call_,
                                                              {command_.program, {}, command_.environment}, toolset_);
    for (const std::string& error : translation.errors) print(stderr, error + "\n");
    if (!translation.errors.empty()) return 2;
    write_preprocessor_output(translation.text);
    return 0;
  }

  void check_overload_lookup(std::string_view generated) const {
    try {
      require_same_lookup(generated, command_);
    } catch (const Error&) {
      // The next build would take the object for up to date.
      if (const auto object = call_.find_value("Fo"); object && is_file(*object)) remove_path(*object);
      throw;
    }
  }

  int compile_generated() {
    const fs::path source = call_.arguments[call_.source];
    std::string text = read_file(source);
    const fs::path stub_file =
        source.parent_path() / decode_text(find_stub_file_name(text), TextEncoding::system_code_page);
    const std::string stubs =
        decode_stub_includes(has(kLayoutCheck) ? read_checked_stubs(stub_file, call_.arguments) : read_file(stub_file));
    text = inline_stubs(remove_extern_from_math_functions(text),
                        has(kKeptRegistration) ? keep_registration(stubs) : stubs);
    for (const ClRepair& repair : get_cl_repairs()) {
      if (!has(repair.name)) continue;
      if (repair.rewrite != nullptr && repair.only_after.empty()) text = repair.rewrite(text);
      append(command_.arguments, repair.compile_flags);
    }
    if (auto restored = restore_host_text(text)) text = std::move(*restored);
    // Only relocatable device code has a module to name to nvlink.
    if (requests_bitcode() && stubs.contains("__cudaRegisterLinkedBinary")) command_.arguments.emplace_back("-fno-lto");

    const fs::path repaired = scratch_.path() / source.filename();
    write_file(repaired, text);
    std::ranges::replace(command_.arguments, call_.arguments[call_.source], repaired.string());
    add_first({"-I" + normalize_path(source).parent_path().string()});
    if (call_.preprocesses()) return preprocess();
    const Command command = write_response_file();
    ProcessResult process_result = capture_output(command, {.errors_apart = true});
    for (const ClRepair& repair : get_cl_repairs()) {
      if (process_result.status == 0 || !has(repair.name) || repair.only_after.empty()) continue;
      if (!process_result.errors.contains(repair.only_after)) continue;
      write_file(repaired, text = repair.rewrite(text));
      process_result = capture_output(command, {.errors_apart = true});
    }
    if (process_result.status == 0) check_overload_lookup(text);
    print(stdout, process_result.output);
    print(stderr, add_extension_notes(process_result.errors));
    return process_result.status;
  }

  const MsvcShimSettings& settings_;
  const ClCall& call_;
  Command command_;
  fs::path toolset_;
  TemporaryDirectory scratch_;
};

}  // namespace

int run_bridged_step(const MsvcShimSettings& settings, const ClCall& call, const Command& given,
                     const fs::path& toolset) {
  const bool plain =
      settings.kind == HostKind::msvc || settings.kind == HostKind::icl || call.step == ClCall::Step::probe;
  return plain ? run_plain_step(call, given, toolset) : Bridge(settings, call, given, toolset).run_step();
}

}  // namespace cudahost
