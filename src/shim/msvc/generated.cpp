#include "shim/msvc/generated.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "platform/code_page.hpp"
#include "shim/line_marker.hpp"
#include "shim/text/stub_files.hpp"

namespace cudahost {
namespace {

constexpr std::string_view kRegistrationTable = "__declspec(allocate(\".CRT$";
constexpr std::string_view kKeptTable = "__attribute__((used)) __declspec(allocate(\".CRT$";

// A system header's name without its directory; empty for a file of the user's.
std::string_view get_system_header_name(std::string_view quoted_file) {
  const size_t slash = quoted_file.rfind('/');
  return slash == std::string_view::npos || quoted_file.contains("\\\\") ? "" : quoted_file.substr(slash + 1);
}

}  // namespace

std::string remove_emulated_class_keys(std::string_view generated) {
  constexpr std::string_view kKey = "struct ";
  std::string text;
  text.reserve(generated.size());
  for (size_t offset = generated.find(kKey); offset != std::string_view::npos; offset = generated.find(kKey)) {
    const std::string_view rest = generated.substr(offset + kKey.size());
    const std::string_view name = rest.substr(rest.starts_with("::") ? 2 : 0);
    const bool is_emulated = name.starts_with("__cudahost_vector<") || name.starts_with("__cudahost_integer<");
    text += generated.substr(0, is_emulated ? offset : offset + kKey.size());
    generated = rest;
  }
  text += generated;
  return text;
}

std::string remove_extern_from_math_functions(std::string_view generated) {
  constexpr std::string_view kExtern = "extern ";
  std::string text;
  text.reserve(generated.size());
  bool is_math_header = false;
  for_each_whole_line(generated, [&](std::string_view line) {
    if (const auto marker = LineMarker::parse(line); marker && !marker->quoted_file.empty()) {
      is_math_header = marker->quoted_file.ends_with("/crt/math_functions.h");
    }
    const bool is_extern_function =
        is_math_header && line.starts_with(kExtern) && line.contains('(') && !line.contains('"');
    text += is_extern_function ? line.substr(kExtern.size()) : line;
  });
  return text;
}

std::string allow_narrowing(std::string_view generated) {
  return "#pragma clang diagnostic ignored \"-Wc++11-narrowing\"\n" + std::string(generated);
}

std::string move_attributes_before_friend(std::string_view generated) {
  std::string text;
  text.reserve(generated.size());
  for_each_whole_line(generated, [&](std::string_view line) {
    const size_t position = line.find("friend [[nodiscard]]");
    text += line;
    if (position < line.find('"')) text.replace(text.size() - line.size() + position, 20, "[[nodiscard]] friend");
  });
  return text;
}

std::string make_module_sections_writable(std::string_view generated) {
  std::string text = replace_all(generated, "__declspec(selectany) extern const unsigned char hostRef",
                                 "__declspec(selectany) unsigned char hostRef");
  // Only a registration that is kept refers to the identifier, and nvlink misreads an empty section.
  if (text.contains("__cudaRegisterLinkedBinary") && text.contains(kKeptTable)) text += kWritableModuleSection;
  return text;
}

std::string mark_system_headers(std::string_view generated) {
  // What stands before the first marker is nvcc's own.
  std::string text = "# 1 \"cudahost/generated\" 3\n";
  text.reserve(generated.size() + (generated.size() / 16));
  for_each_whole_line(generated, [&](std::string_view line) {
    const auto marker = LineMarker::parse(line);
    if (!marker || marker->quoted_file.empty()) {
      text += line;
      return;
    }
    const bool system = !get_system_header_name(marker->quoted_file).empty() ||
                        marker->quoted_file.ends_with(kStubFileSuffix) || marker->quoted_file.starts_with('<');
    // cudafe++ copies the names that translate_markers wrote.
    const std::string file = decode_text(marker->file(), TextEncoding::utf8);
    text += fmt::format("# {} \"{}\"{}\n", marker->number, escape_file_name(file), system ? " 3" : "");
  });
  return text;
}

std::string decode_stub_includes(std::string_view stubs) {
  std::string text;
  for_each_whole_line(stubs, [&](std::string_view line) {
    text += line.starts_with("#include") ? decode_text(line, TextEncoding::system_code_page) : std::string(line);
  });
  return text;
}

std::string inline_stubs(std::string_view generated, std::string_view stubs) {
  const std::string include = fmt::format("#include \"{}\"", find_stub_file_name(generated));
  return std::string(generated).replace(generated.rfind(include), include.size(), stubs);
}

std::string keep_registration(std::string_view stubs) {
  if (!stubs.contains(kRegistrationTable)) {
    throw_error(ExitCode::check_failed,
                "nvcc's launch stubs have no table in a .CRT section, so no kernel would be registered");
  }
  return replace_all(stubs, kRegistrationTable, kKeptTable);
}

}  // namespace cudahost
