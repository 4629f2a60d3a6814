#include "platform/code_page.hpp"

#include <gtest/gtest.h>

namespace cudahost::tests {
namespace {

TEST(CodePage, AByteOrderMarkOverridesTheDefaultEncoding) {
  for (const char* mark : {"\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF"})
    EXPECT_EQ(decode_text_file(TextFile(mark).encode("caf\xC3\xA9"), TextEncoding::system_code_page), "caf\xC3\xA9");
}

}  // namespace
}  // namespace cudahost::tests
