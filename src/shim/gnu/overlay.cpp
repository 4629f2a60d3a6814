#include "shim/gnu/overlay.hpp"

namespace cudahost {
namespace {

constexpr const char* kSystemHeaderPragma = "#pragma GCC system_header\n";

std::string get_copy_name(const std::string& header) { return "cudahost/edited/" + header; }

std::string apply_edit(std::string_view header, const HeaderWrapper& wrapper) {
  const TokenList tokens(header);
  Rewriter rewriter(tokens);
  wrapper.edit(tokens, rewriter);
  return rewriter.apply_edits();
}

// The error is inside the text, so a construct in a branch that is not compiled does no harm.
std::string add_postcondition_errors(std::string_view header, const GnuRepair& repair, const HeaderWrapper& wrapper) {
  const std::string error = fmt::format(
      R"(_Pragma("GCC error \"cudahost: the repair {} does not recognize this form of a construct that nvcc mishandles; )"
      R"(use a newer toolkit or an older host\"") )",
      repair.name);
  const TokenList tokens(header);
  Rewriter rewriter(tokens);
  for (const size_t index : wrapper.find_construct(tokens)) rewriter.insert_before(index, error);
  return rewriter.apply_edits();
}

// The file that combines the wrappers of one header. Every prologue precedes the first override, so that the headers
// which it includes see none.
struct WrapperFile {
  std::string prologue;
  std::string overrides;
  std::string epilogue;
  std::string copy_condition;

  void add_wrapper(const GnuRepair& repair, const HeaderWrapper& wrapper) {
    prologue += fmt::format("// cudahost's repair \"{}\"\n", repair.name);
    for (const std::string& header : wrapper.prerequisites) prologue += fmt::format("#include <{}>\n", header);
    prologue += wrapper.prologue;
    for (const MacroOverride& macro : wrapper.overrides) {
      const std::string name = macro.signature.substr(0, macro.signature.find('('));
      overrides += fmt::format("#pragma push_macro(\"{0}\")\n#undef {0}\n", name);
      if (!macro.value.empty()) overrides += fmt::format("#define {} {}\n", macro.signature, macro.value);
      epilogue += fmt::format("#undef {0}\n#pragma pop_macro(\"{0}\")\n", name);
    }
  }

  [[nodiscard]] std::string format_text(const std::string& header) const {
    std::string inclusion = fmt::format("#include_next <{}>\n", header);
    if (!copy_condition.empty()) {
      inclusion =
          fmt::format("#if {}\n#include <{}>\n#else\n{}#endif\n", copy_condition, get_copy_name(header), inclusion);
    }
    return kSystemHeaderPragma + prologue + overrides + inclusion + epilogue;
  }
};

}  // namespace

std::map<std::string, std::string> make_overlay_headers(const GnuRepairs& repairs) {
  std::map<std::string, WrapperFile> wrapper_files;
  std::map<std::string, std::string> files;
  std::string prelude;
  for (const GnuRepair& repair : repairs) {
    prelude += repair.prelude;
    for (const auto& [name, text] : repair.generated_headers) files[name] = "#pragma once\n" + text;
    for (const HeaderWrapper& wrapper : repair.header_wrappers) {
      for (const std::string& header : wrapper.headers) wrapper_files[header].add_wrapper(repair, wrapper);
      for (const auto& [header, text] : wrapper.originals) {
        wrapper_files[header].copy_condition = wrapper.copy_condition;
        std::string& copy = files.try_emplace(get_copy_name(header), text).first->second;
        copy = add_postcondition_errors(apply_edit(copy, wrapper), repair, wrapper);
      }
    }
  }
  for (const auto& [header, file] : wrapper_files) files[header] = file.format_text(header);
  if (!prelude.empty()) files[kOverlayPrelude] = kSystemHeaderPragma + prelude;
  return files;
}

}  // namespace cudahost
