#include "shim/gnu/standard_check.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "base/error.hpp"
#include "platform/files.hpp"
#include "shim/gnu/file_origins.hpp"
#include "shim/text/tokens.hpp"
#include "shim/trace.hpp"

namespace cudahost {
namespace {

// Parts of the names of the compilers', libstdc++'s, libc++'s and CCCL's macros that depend on the standard. They are
// short enough to match the operands of ## too.
constexpr std::array<std::string_view, 10> kStandardDependentNames{
    "__cp", "plusplus", "cpp_", "__has_", "__STRICT_ANSI__", "CPP", "CXX", "CCCL", "CHAR8", "PSTL"};

// True under every standard, and in most C headers.
constexpr std::array<std::string_view, 4> kLanguageTests{"ifdef __cplusplus", "ifndef __cplusplus",
                                                         "defined(__cplusplus)", "defined __cplusplus"};

// A change of meaning needs a template, a library's name, a deduced type, or a class's operator or special member.
// The lexer makes two tokens of &&.
constexpr std::array<std::string_view, 12> kCxxTokens{
    "template", "::", "using", "auto", "decltype", "noexcept", "new", "operator", "default", "delete", "& &", "~"};

bool may_any_depend_on_standard(const Paths& files) {
  return std::ranges::any_of(
      files, [](const fs::path& file) { return is_file(file) && may_depend_on_standard(read_file(file)); });
}

bool is_standard_dependent_definition(const std::string& argument) {
  return argument.starts_with("-D") && may_depend_on_standard(extract_between(argument + '\n', "=", "\n"));
}

// The tokens of each file that has `origin`, by the file's name.
std::map<std::string, std::string> collect_tokens(const TokenList& tokens, const FileOrigins& origins,
                                                  FileOrigin origin) {
  std::map<std::string, std::string> texts;
  std::vector<std::string*> texts_by_file_index;
  for (const MarkedFile& file : tokens.get_files()) {
    const bool is_selected = origins.get_origin(file.quoted_name) == origin;
    texts_by_file_index.push_back(is_selected ? &texts[file.get_path().string()] : nullptr);
  }
  for (size_t index = 0; index < tokens.size(); ++index) {
    std::string* text = texts_by_file_index[tokens[index].file_index];
    if (text != nullptr) text->append(tokens[index].text) += ' ';
  }
  return texts;
}

// C++20 changes the type of such a literal, though not its spelling.
std::optional<std::string> find_header_with_utf8_literal(std::string_view preprocessed, const FileOrigins& origins) {
  if (!preprocessed.contains("u8\"") && !preprocessed.contains("u8'") && !preprocessed.contains("u8R\""))
    return std::nullopt;
  const TokenList tokens(preprocessed);
  for (size_t index = 0; index < tokens.size(); ++index) {
    if (tokens[index].kind != TokenKind::literal || !tokens[index].text.starts_with("u8")) continue;
    const MarkedFile& file = tokens.get_files()[tokens[index].file_index];
    if (origins.get_origin(file.quoted_name) == FileOrigin::user) return file.get_path().string();
  }
  return std::nullopt;
}

[[noreturn]] void throw_header_difference(const std::string& file, const std::string& older_standard) {
  throw_error(ExitCode::check_failed,
              "{} reads differently in a .cu file, where nvcc's default is {}, and in a .cpp file, where the host's is "
              "newer: give both compilers the same -std",
              file, older_standard);
}

// Preprocesses with constant values for the macros that change between two runs. `standard` is for the error message.
std::string preprocess_reproducibly(Command command, std::string_view standard) {
  Strings& arguments = command.arguments;
  remove_output_option(arguments);
  append(arguments, {"-w", "-D__COUNTER__=0", R"(-D__DATE__="Jan  1 1970")", R"(-D__TIME__="00:00:00")"});
  trace(command);
  ProcessResult process_result = capture_output(command, {.errors_apart = true});
  if (process_result.status != 0) {
    throw_error(
        ExitCode::check_failed,
        "preprocessing under {} failed with exit status {}, so a .cu and a .cpp file cannot be compared: correct the "
        "error below, or give both compilers the same -std\n{}",
        standard, process_result.status, trim_whitespace(process_result.errors));
  }
  return std::move(process_result.output);
}

}  // namespace

void remove_output_option(Strings& arguments) {
  const auto output = std::ranges::find(arguments, "-o");
  arguments.erase(output, output + std::min<ptrdiff_t>(2, arguments.end() - output));
}

bool may_depend_on_standard(std::string_view code) {
  std::string text(code);
  for (const std::string_view test : kLanguageTests) text = replace_all(text, test, " ");
  return std::ranges::any_of(kStandardDependentNames, [&](std::string_view name) { return text.contains(name); });
}

bool has_rule_dependent_header(std::string_view preprocessed) {
  FileOrigins origins;
  origins.add_preprocessed_text(preprocessed);
  if (origins.list_files(FileOrigin::user).empty()) return false;
  return std::ranges::any_of(collect_tokens(TokenList(preprocessed), origins, FileOrigin::user), [](const auto& entry) {
    const std::string text = ' ' + entry.second;
    return std::ranges::any_of(kCxxTokens,
                               [&](std::string_view tokens) { return text.contains(fmt::format(" {} ", tokens)); });
  });
}

std::optional<std::string> find_first_differing_file(std::string_view left, std::string_view right,
                                                     bool compares_source) {
  FileOrigins origins;
  origins.add_preprocessed_text(left);
  origins.add_preprocessed_text(right);
  const TokenList left_tokens(left);
  const TokenList right_tokens(right);
  for (const FileOrigin origin : {FileOrigin::user, FileOrigin::source}) {
    if (origin == FileOrigin::source && !compares_source) break;
    auto left_texts = collect_tokens(left_tokens, origins, origin);
    auto right_texts = collect_tokens(right_tokens, origins, origin);
    for (const auto& entry : right_texts) left_texts.try_emplace(entry.first);
    for (const auto& [file, text] : left_texts) {
      if (right_texts[file] != text) return file;
    }
  }
  return std::nullopt;
}

void require_same_headers(const Command& preprocess, const std::string& older_standard, std::string_view preprocessed) {
  FileOrigins origins;
  origins.add_preprocessed_text(preprocessed);
  if (older_standard.ends_with("17")) {
    if (const auto file = find_header_with_utf8_literal(preprocessed, origins))
      throw_header_difference(*file, older_standard);
  }
  const Paths headers = origins.list_files(FileOrigin::user);
  // A macro that a header or the command line defines may first be expanded in the source file, and the reverse.
  const bool compares_source = may_any_depend_on_standard(headers) ||
                               std::ranges::any_of(preprocess.arguments, is_standard_dependent_definition);
  if (!compares_source && (headers.empty() || !may_any_depend_on_standard(origins.list_files(FileOrigin::source))))
    return;

  Command default_command = preprocess;
  std::erase(default_command.arguments, older_standard);
  const std::string default_output = preprocess_reproducibly(default_command, "the host's default standard");
  if (!find_first_differing_file(preprocessed, default_output, compares_source)) return;
  // That difference may have been the value of __TIME__ or __COUNTER__.
  if (const auto file = find_first_differing_file(preprocess_reproducibly(preprocess, older_standard), default_output,
                                                  compares_source)) {
    throw_header_difference(*file, older_standard);
  }
}

}  // namespace cudahost
