// The libFuzzer entry point for each parser. FUZZ_PARSER selects one; without it, the program lists them.
// A parser may reject its input with an Error. Any other exception or a crash is a finding.
#include <cstdlib>
#include <functional>
#include <map>
#include <tuple>

#include "base/error.hpp"
#include "base/quoting.hpp"
#include "binary/archive.hpp"
#include "binary/pe_file.hpp"
#include "choice/entries.hpp"
#include "diagnoses/explain.hpp"
#include "diagnoses/redact.hpp"
#include "doctor/audit/audit.hpp"
#include "patcher/in_place.hpp"
#include "patcher/project_overlay.hpp"
#include "patcher/splice.hpp"
#include "platform/file_writing.hpp"
#include "platform/this_process.hpp"
#include "project/build.hpp"
#include "project/config_file.hpp"
#include "project/nvcc_flags.hpp"
#include "shim/gnu/header_edits.hpp"
#include "shim/msvc/attributes.hpp"
#include "shim/msvc/function_names.hpp"
#include "shim/msvc/generated.hpp"
#include "shim/msvc/gnu_syntax.hpp"
#include "shim/msvc/literals.hpp"
#include "shim/msvc/markers.hpp"
#include "shim/msvc/member_templates.hpp"
#include "shim/msvc/using_declarations.hpp"
#include "shim/text/capabilities.hpp"
#include "shim/text/constants.hpp"
#include "shim/text/host_text.hpp"
#include "shim/text/layout_check.hpp"
#include "shim/text/raw_strings.hpp"
#include "toolchain/host_probe.hpp"
#include "transaction/journal.hpp"
#include "verify/cache/dependencies.hpp"
#include "verify/find/source_file.hpp"
#include "verify/tool_output.hpp"

namespace cudahost {
namespace {

void require(bool condition) {
  if (!condition) std::abort();
}

const fs::path& get_fuzz_directory() {
  static const TemporaryDirectory directory;
  return directory.path();
}

fs::path save_input(const char* name, const std::string& bytes) {
  write_file(get_fuzz_directory() / name, bytes);
  return get_fuzz_directory() / name;
}

Inventory& get_empty_inventory() {
  static Inventory inventory({false, {}, read_registry, get_fuzz_directory()});
  return inventory;
}

void fuzz_msbuild_files(const std::string& bytes) {
  const fs::path path = get_project_overlay_path(get_fuzz_directory() / "unwritten");
  ChangeSet change_set;
  change_set.write(path, bytes);
  read_project_overlay(change_set, path.parent_path());
  retarget_projects(change_set, {save_input("a.vcxproj", bytes)}, {}, {13, 0});
  const XmlFile before(path, bytes);
  put_xml_block(change_set, path, "fuzzed", "  <Inserted />\n");
  try {
    const XmlFile after(path, *change_set.read(path));
    require(bytes.contains("fuzzed") || !after.root().child("Inserted").empty());
  } catch (const Error&) {
    require(before.file().text().contains("fuzzed"));
  }
  patch_in_place(change_set, path, "");
}

void fuzz_toolchain_text(const std::string& text) {
  find_active_lines(text, {{"A", 1}});
  parse_host_macros(text);
  HostName::parse(text);
  const Version version = Version::find_in(text);
  require(version.empty() || Version::parse(version.text()) == version);
}

void fuzz_command_lines(const std::string& text) {
  const Strings arguments = split_windows_arguments(text);
  make_ccbin_entries("fuzzed", Tier::build_flags, arguments);
  find_msvc_runtime(arguments);
  require(split_windows_arguments(join_windows_arguments(arguments)) == arguments);
}

void fuzz_binaries(const std::string& bytes) {
  const fs::path file = save_input("a.lib", bytes);
  read_object_producer(file);
  read_library_target(file);
  read_imported_dlls(ByteRange(file));
  audit_build({file}, "");
}

void fuzz_bridged_text(const std::string& text) {
  const TokenList tokens(text);
  Rewriter rewriter(tokens);
  for (const auto pass :
       {translate_attributes, keep_function_names, declare_missing_global_functions, respell_constants,
        remove_lines_after_raw_strings, remove_static_calls, hoist_friend_constraints, hoist_concept_lambdas,
        hoist_assignment_constraints, expand_constrained_auto, unqualify_specializations, make_format_scanner_constexpr,
        simplify_iterator_difference, remove_charconv_alias}) {
    pass(tokens, rewriter);
  }
  translate_literals(tokens, rewriter);
  translate_gnu_syntax(tokens, {}, rewriter);
  translate_markers(rewriter.apply_edits(), {"C:/toolset", true});
  for (const auto rewrite : {restore_signatures, unify_member_template_spelling, move_attributes_before_friend,
                             mark_system_headers, parse_return_type}) {
    rewrite(text);
  }
  add_layout_assertions({std::string(text), std::string(text)});
  restore_host_text(text);
  inline_stubs(text, text);
}

void fuzz_tool_output(std::string text) {
  parse_error_location(find_first_error(sanitize_text(text)));
  scan_source_text(text);
  parse_make_rule(text);
  extract_shown_includes(text, "a.cpp");
}

void fuzz_logs(const std::string& bytes) {
  Redactor redactor({});
  redactor.add_names_from(bytes);
  std::ignore = redactor.redact(format_findings(explain_log(scan_log(make_byte_source(bytes)), get_empty_inventory())));
}

const std::map<std::string, std::function<void(const std::string&)>>& get_parsers() {
  static const std::map<std::string, std::function<void(const std::string&)>> by_name{
      {"binaries", fuzz_binaries},
      {"bridged-text", fuzz_bridged_text},
      {"command-lines", fuzz_command_lines},
      {"config", [](const std::string& bytes) { find_config(save_input("cudahost.toml", bytes).parent_path()); }},
      {"journal", [](const std::string& bytes) { serialize_journal(parse_journal(bytes, "journal.json")); }},
      {"logs", fuzz_logs},
      {"msbuild-files", fuzz_msbuild_files},
      {"projects",
       [](const std::string& bytes) { read_builds(save_input("a.vcxproj", bytes), get_empty_inventory()); }},
      {"solutions", [](const std::string& bytes) { read_builds(save_input("a.sln", bytes), get_empty_inventory()); }},
      {"tool-output", fuzz_tool_output},
      {"toolchain-text", fuzz_toolchain_text}};
  return by_name;
}

}  // namespace
}  // namespace cudahost

// NOLINTBEGIN(readability-identifier-naming,misc-use-internal-linkage): libFuzzer's names
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*values*/) {
  if (std::getenv("FUZZ_PARSER") != nullptr) return 0;
  for (const auto& [name, parser] : cudahost::get_parsers()) cudahost::print(stdout, name + '\n');
  std::exit(0);
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  static const auto& parser = cudahost::get_parsers().at(std::getenv("FUZZ_PARSER"));
  try {
    parser({bytes, size});
  } catch (const cudahost::Error&) {
    return 0;
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming,misc-use-internal-linkage)
