#include "platform/code_page.hpp"

namespace cudahost {

std::string decode_text(std::string_view bytes, TextEncoding /*encoding*/) { return std::string(bytes); }

std::optional<std::string> encode_for_console(std::string_view text) { return std::string(text); }

}  // namespace cudahost
