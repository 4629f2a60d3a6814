#include "diagnoses/log/tool_messages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace cudahost {
namespace {

using MatchFilter = std::function<bool(const Match&)>;

char get_previous_character(const Match& match) { return match.begin == 0 ? '\n' : match.window[match.begin - 1]; }

// These names are frequent in paths and options, so the filters first test the characters on both sides.
bool starts_token(const Match& match) {
  const char previous = get_previous_character(match);
  return !is_ascii_word_character(previous) && !std::string_view("/\\-.<=").contains(previous);
}

// Compilers quote an identifier. 0x98 and 0x9C end the typographic quotes, and a wrapped line may start anywhere.
bool starts_quotation(const Match& match) {
  return std::string_view("\"'`\x98\x9C\n").contains(get_previous_character(match));
}

bool ends_identifier(const Match& match) {
  return match.end == match.window.size() || !is_ascii_word_character(match.window[match.end]);
}

Match extend_match(Match match, std::string_view other_characters = {}) {
  while (match.end < match.window.size() &&
         (is_ascii_word_character(match.window[match.end]) || other_characters.contains(match.window[match.end])))
    ++match.end;
  return match;
}

Match extend_to_file_name(const Match& match) { return extend_match(match, "/.-+\r\n"); }

void read_matched_identifier(const Match& match, BuildInfo& build_info) {
  build_info.subject = replace_all(unwrap_lines(extend_match(match).get_text()), " ", "");
}

void read_matched_header(const Match& match, BuildInfo& build_info) {
  build_info.subject = replace_all(unwrap_lines(extend_to_file_name(match).get_text()), " ", "");
}

bool is_whole_token(const Match& match) { return starts_token(match) && ends_identifier(match); }

bool starts_symbol(const Match& match) { return starts_token(match) || match.get_text_before(6) == "__imp_"; }

bool is_whole_symbol(const Match& match) { return ends_identifier(match) && starts_symbol(match); }

bool is_missing_header(const Match& match) {
  const Match name = extend_to_file_name(match);
  // "cuda.h" must not match cuda.h.in, nor the directory "cub" a file cub.h.
  const std::string rest = unwrap_lines(match.get_text_after(name.end - match.end));
  if (!rest.empty() && !rest.starts_with('/')) return false;
  if (name.is_followed_by("file not found") || name.is_preceded_by("cannot open source file|cannot open include file:"))
    return true;
  if (name.is_preceded_by("error:") && name.is_followed_by(":")) return true;
  // A translated message keeps MSVC's code, and GCC's location and colons.
  const std::string_view line = name.get_line_before();
  const std::string_view after = name.get_line_after();
  const bool is_translated_by_gcc = !is_ascii(std::string(line).append(after)) && std::ranges::count(line, ':') >= 3 &&
                                    (after.starts_with(':') || after.starts_with("\xEF\xBC\x9A"));
  return line.contains("C1083") || is_translated_by_gcc;
}

bool is_undeclared_identifier(const Match& match) {
  const Match name = extend_match(match, "\r\n");
  if (name.is_preceded_by("identifier") && name.is_followed_by("is undefined"))
    return !name.is_followed_by("is undefined in device code");
  return name.is_preceded_by("undeclared identifier|unknown type name|C2065:|C3861:|C2061: syntax error: identifier") ||
         name.is_followed_by(
             "was not declared in this scope|does not name a type|has not been declared|undeclared (first use");
}

bool is_missing_member(const Match& match, std::string_view scope) {
  if (!ends_identifier(match)) return false;
  return match.is_preceded_by(
             fmt::format("{0} has no member|{0} has no member named|{0} has no member class", scope)) ||
         match.is_followed_by(fmt::format("is not a member of {0}|: is not a member of {0}|in namespace {0}", scope)) ||
         (match.is_preceded_by("no member named") && match.is_followed_by(fmt::format("in {}", scope)));
}

bool is_undefined_symbol(const Match& match) {
  if (match.is_preceded_by("undefined reference to|undefined reference to symbol|undefined symbol:|external symbol|"
                           "external symbol __imp_"))
    return true;
  // A translated message keeps MSVC's code, and the section's name of GNU ld.
  const std::string_view line = match.get_line_before();
  if (is_ascii(line)) return false;
  return contains_phrase(line, "LNK2001|LNK2019") || contains_phrase(line, kLinkerSection);
}

bool is_missing_library(const Match& match) {
  const bool may_follow_option = get_previous_character(match) == 'l' || get_previous_character(match) == '\n';
  if (may_follow_option && match.is_preceded_by("cannot find -l|unable to find library -l|library not found for -l"))
    return true;
  return starts_token(match) && match.is_followed_by(".lib") &&
         contains_phrase(match.get_text_before(80), "LNK1104|LNK1181|could not open");
}

// A line break does not end a quoted name, as a console may wrap it.
bool is_undeclared_whole_identifier(const Match& match) {
  const size_t rest_length = extend_match(match, "\r\n").end - match.end;
  return trim_whitespace(match.get_text_after(rest_length)).empty() && is_undeclared_identifier(match);
}

// The filters run in the order of their cost: the name's boundaries, the variant's own, then the words of the message.
Signature complete_signature(Signature variant, std::string_view step, bool (*has_boundaries)(const Match&),
                             MatchFilter is_message, void (*read)(const Match&, BuildInfo&) = read_matched_identifier) {
  variant.steps = {step};
  variant.read = read;
  variant.filter = [has_boundaries, own = std::move(variant.filter),
                    is_message = std::move(is_message)](const Match& match) {
    return has_boundaries(match) && (!own || own(match)) && is_message(match);
  };
  return variant;
}

}  // namespace

Signature make_missing_header_signature(std::string_view headers, Signature variant) {
  return complete_signature(std::move(variant), headers, is_whole_token, is_missing_header, read_matched_header);
}

Signature make_undeclared_name_signature(std::string_view names, Signature variant) {
  return complete_signature(std::move(variant), names, starts_quotation, is_undeclared_whole_identifier);
}

Signature make_undeclared_prefix_signature(std::string_view prefixes, Signature variant) {
  return complete_signature(std::move(variant), prefixes, starts_quotation, is_undeclared_identifier);
}

Signature make_missing_member_signature(std::string_view scope, std::string_view members, Signature variant) {
  return complete_signature(std::move(variant), members, starts_quotation,
                            [scope](const Match& match) { return is_missing_member(match, scope); });
}

Signature make_undefined_symbol_signature(std::string_view symbols, Signature variant) {
  return complete_signature(std::move(variant), symbols, is_whole_symbol, is_undefined_symbol);
}

Signature make_undefined_prefix_signature(std::string_view prefixes, Signature variant) {
  return complete_signature(std::move(variant), prefixes, starts_symbol, is_undefined_symbol);
}

Signature make_missing_library_signature(std::string_view libraries, Signature variant) {
  return complete_signature(std::move(variant), libraries, ends_identifier, is_missing_library);
}

}  // namespace cudahost
