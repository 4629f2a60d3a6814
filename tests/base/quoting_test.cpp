#include "base/quoting.hpp"

#include <gtest/gtest.h>

#include "support/random_text.hpp"

namespace cudahost::tests {

TEST(WindowsQuoting, FollowsMicrosoftsExamples) {
  EXPECT_EQ(split_windows_arguments(R"("a b c" d e)"), (Strings{"a b c", "d", "e"}));
  EXPECT_EQ(split_windows_arguments(R"("ab\"c" "\\" d)"), (Strings{"ab\"c", "\\", "d"}));
  EXPECT_EQ(split_windows_arguments(R"(a\\\b d"e f"g h)"), (Strings{R"(a\\\b)", "de fg", "h"}));
  EXPECT_EQ(split_windows_arguments(R"(a\\\"b c d)"), (Strings{R"(a\"b)", "c", "d"}));
  EXPECT_EQ(split_windows_arguments(R"(a\\\\"b c" d e)"), (Strings{R"(a\\b c)", "d", "e"}));
  EXPECT_EQ(split_windows_arguments(R"(a"b"" c d)"), (Strings{"ab\" c d"}));
}

TEST(WindowsQuoting, KeepsATrailingBackslashAndAnEmptyArgument) {
  EXPECT_EQ(join_windows_arguments({R"(C:\a b\)", "", "plain"}), R"("C:\a b\\" "" plain)");
}

TEST(WindowsQuoting, AnyArgumentsComeBack) {
  RandomText random(1);
  for (int iteration = 0; iteration < 20000; ++iteration) {
    Strings arguments(random.draw_index(5));
    for (std::string& argument : arguments) argument = random.make_random_text();
    ASSERT_EQ(split_windows_arguments(join_windows_arguments(arguments)), arguments);
  }
}

TEST(BatchAssignment, KeepsSyntaxAsText) {
  EXPECT_EQ(format_batch_assignment("A", "50% & more", ";%A%"), "@set \"A=50%% & more;%A%\"\r\n");
  EXPECT_EQ(format_batch_assignment("A", R"(x"&"&)"), "@set \"A=x\"^&\"&\"\r\n");
}

}  // namespace cudahost::tests
