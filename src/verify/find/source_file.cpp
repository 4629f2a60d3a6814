#include "verify/find/source_file.hpp"

#include <algorithm>
#include <array>

#include "base/text_file.hpp"
#include "platform/files.hpp"
#include "shim/text/tokens.hpp"

namespace cudahost {
namespace {

// Conditional directives may stand anywhere in a declaration.
size_t skip_directives(const TokenList& tokens, size_t index) {
  while (tokens[index].kind == TokenKind::directive) ++index;
  return index;
}

// Whether token `index` names an entry point that is declared there. `is_global` is false between braces.
bool is_main_declarator(const TokenList& tokens, size_t index, bool is_global) {
  if (!tokens[index].is_one_of({"main", "wmain", "_tmain", "WinMain", "wWinMain"})) return false;
  const bool is_parenthesized = tokens[index - 1] == "(" && tokens[index + 1] == ")";
  if (tokens[skip_directives(tokens, index + (is_parenthesized ? 2 : 1))] != "(") return false;
  const Token& previous = tokens[index - (is_parenthesized ? 2 : 1)];
  if (previous.is_one_of({"int", "auto", "void", "__cdecl"})) return true;
  // A typedef, a macro, an attribute or a directive precedes the name, or C's implicit int does.
  return is_global && !previous.is_one_of({"::", ".", "->", "=", "(", ",", "&", "return"});
}

bool declares_main(const TokenList& tokens, bool is_macro_body) {
  int brace_depth = is_macro_body ? 1 : 0;
  for (size_t index = 0; index < tokens.size(); ++index) {
    if (tokens[index] == "{") ++brace_depth;
    if (tokens[index] == "}") --brace_depth;
    if (is_main_declarator(tokens, index, brace_depth <= 0)) return true;
  }
  return false;
}

// `operand` is the text after #include.
void record_include(SourceTraits& traits, std::string_view operand) {
  if (!operand.starts_with('<') && !operand.starts_with('"')) return;
  const std::string path = replace_all(operand.substr(1, operand.find_first_of(">\"\n", 1) - 1), "\\", "/");
  if (is_ascii(path) && is_source(path)) traits.included_sources.push_back(path);
  // A header of Thrust, CUB or libcu++ takes many times as long to compile as another.
  const bool is_cccl = path.starts_with("thrust/") || path.starts_with("cub/") || path.starts_with("cuda/");
  traits.estimated_cost += is_cccl ? 10 : 1;
  if (is_cccl || path == "cuda.h" || path.starts_with("cuda_runtime")) traits.includes_cuda = true;
  if (path == "helper_cuda.h") traits.can_waive = true;
}

// Follows #if 0, the one condition whose value is known without preprocessing.
class DisabledBlocks {
 public:
  void add_directive(const TokenList& directive) {
    if (directive[0].is_one_of({"if", "ifdef", "ifndef"})) {
      if (depth_ > 0 || (directive.size() == 2 && directive[0] == "if" && directive[1] == "0")) ++depth_;
    } else if (depth_ > 0 && (directive[0] == "endif" || (depth_ == 1 && directive[0].text.starts_with("el")))) {
      --depth_;
    }
  }
  [[nodiscard]] bool is_disabled() const { return depth_ > 0; }

 private:
  int depth_ = 0;
};

// A macro's body may define main().
void scan_directive(SourceTraits& traits, const TokenList& directive) {
  if (directive.size() > 1 && directive[0] == "include") {
    record_include(traits, directive.get_text().substr(directive.get_offset(1)));
  } else if (declares_main(directive, true)) {
    traits.defines_main = true;
  }
}

void record_named_source(SourceTraits& traits, const Token& token) {
  if (token.kind == TokenKind::literal && token.text.starts_with('"') && token.text.ends_with(".cu\"") &&
      is_ascii(token.text)) {
    traits.named_sources.emplace_back(token.text.substr(1, token.text.size() - 2));
  }
}

bool ends_with_path(const fs::path& path, const fs::path& suffix) {
  return path == suffix || path.generic_string().ends_with('/' + suffix.generic_string());
}

}  // namespace

bool is_cuda_source(const fs::path& file) { return to_lower_ascii(file.extension().string()) == ".cu"; }

bool is_source(const fs::path& file) {
  const std::string extension = to_lower_ascii(file.extension().string());
  return extension == ".cu" || extension == ".cpp" || extension == ".cc" || extension == ".cxx" || extension == ".c";
}

bool is_header(const fs::path& file) {
  constexpr auto kExtensions =
      std::to_array<std::string_view>({".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl", ".inc", ".ipp", ".tpp", ".tcc"});
  return std::ranges::contains(kExtensions, to_lower_ascii(file.extension().string()));
}

std::string read_source_text(const fs::path& file) {
  constexpr size_t kMaxScannedBytes = size_t{8} << 20U;
  return TextFile(read_file(file, kMaxScannedBytes)).text();
}

SourceTraits scan_source_text(std::string_view text) {
  const TokenList tokens(text);
  SourceTraits traits{.defines_main = declares_main(tokens, false),
                      .mentions_cuda = text.contains("cuda"),
                      .can_waive = text.contains("EXIT_WAIVED")};
  DisabledBlocks blocks;
  for (size_t index = 0; index < tokens.size(); ++index) {
    if (!blocks.is_disabled()) record_named_source(traits, tokens[index]);
    if (tokens[index].kind != TokenKind::directive) continue;
    const TokenList directive(tokens[index].text.substr(1));
    blocks.add_directive(directive);
    if (!blocks.is_disabled()) scan_directive(traits, directive);
  }
  // Many other programs include NVIDIA's helper header, and exit with 2 for an error.
  constexpr size_t kMaxNoticeSize = 2048;
  const std::string notice = to_lower_ascii(text.substr(0, kMaxNoticeSize));
  traits.can_waive = traits.can_waive && notice.contains("copyright") && notice.contains("nvidia corporation");
  return traits;
}

void SourceReferences::add(const fs::path& referrer, const Strings& paths) {
  for (const std::string& text : paths) {
    fs::path path = normalize_path(referrer.parent_path() / text);
    if (path == referrer) continue;
    if (!is_file(path)) path = replace_all(fs::path(text).lexically_normal().generic_string(), "../", "");
    paths_.emplace(path.filename(), path);
  }
}

bool SourceReferences::contains(const fs::path& source) const {
  const auto [first, last] = paths_.equal_range(source.filename());
  return std::any_of(first, last, [&](const auto& entry) { return ends_with_path(source, entry.second); });
}

}  // namespace cudahost
