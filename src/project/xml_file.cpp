#include "project/xml_file.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "platform/code_page.hpp"
#include "platform/files.hpp"

namespace cudahost {
namespace {

constexpr size_t kMaxXmlBytes = size_t{16} << 20U;
constexpr int kMaxXmlDepth = 256;

struct DepthCheck : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& node) override { return node.type() != pugi::node_element || depth() < kMaxXmlDepth; }
};

bool is_content(const pugi::xml_node& node) {
  if (node.type() == pugi::node_pcdata) return !trim_whitespace(node.value()).empty();
  return node.type() == pugi::node_element || node.type() == pugi::node_cdata;
}

// A declared encoding other than Unicode is assumed to be the system's, in which editors save such a file.
std::string read_as_unicode(const fs::path& path) {
  std::string bytes = read_file(path, kMaxXmlBytes + 1);
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return bytes;
  const std::string declaration = bytes.starts_with("<?xml") ? to_lower_ascii(extract_between(bytes, "<?", "?>")) : "";
  const bool declares_code_page = declaration.contains("encoding") && !declaration.contains("utf-");
  return decode_text(bytes, declares_code_page ? TextEncoding::system_code_page : TextEncoding::utf8);
}

}  // namespace

XmlFile::XmlFile(const fs::path& path) : XmlFile(path, read_as_unicode(path)) {}

XmlFile::XmlFile(const fs::path& path, std::string_view bytes) : file_(bytes), buffer_(file_.text()) {
  if (bytes.size() > kMaxXmlBytes) throw_input_error("{} is over 16 MiB: check that it is the right file", path);
  if (buffer_.contains('\0') || file_.encode(buffer_) != bytes) {
    throw_input_error("{} is not text in UTF-8, or in UTF-16 with a byte-order mark: save it as one of those", path);
  }
  // As a fragment, pugixml shows the text outside the root, which it would otherwise drop unseen.
  constexpr unsigned kAsWritten = pugi::parse_cdata | pugi::parse_comments | pugi::parse_pi | pugi::parse_doctype |
                                  pugi::parse_ws_pcdata | pugi::parse_fragment;
  const pugi::xml_parse_result result =
      document_.load_buffer_inplace(buffer_.data(), buffer_.size() + 1, kAsWritten, pugi::encoding_utf8);
  if (!result) {
    const std::string_view before = std::string_view(file_.text()).substr(0, static_cast<size_t>(result.offset));
    throw_input_error("{} is not well-formed XML ({} at line {}): repair it or restore it", path,
                      to_lower_ascii(result.description()), std::ranges::count(before, '\n') + 1);
  }
  if (std::string_view(root().name()) != "Project" ||
      std::count_if(document_.begin(), document_.end(), is_content) != 1) {
    throw_input_error("{} is no MSBuild file, since it is not one Project element: check that it is the right file",
                      path);
  }
  if (DepthCheck check; !document_.traverse(check)) {
    throw_input_error("{} is nested deeper than {} elements: check that it is the right file", path, kMaxXmlDepth);
  }
}

size_t XmlFile::find_root_end() const {
  const pugi::xml_node next = root().next_sibling();
  const std::string_view through_root =
      std::string_view(file_.text())
          .substr(0, next.empty() ? std::string::npos : static_cast<size_t>(next.offset_debug()));
  const size_t last = through_root.rfind('>');
  return through_root[last - 1] == '/' ? last - 1 : through_root.rfind("</", last);
}

}  // namespace cudahost
