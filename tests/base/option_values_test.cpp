#include "base/option_values.hpp"

#include <gtest/gtest.h>

namespace cudahost::tests {
namespace {

TEST(OptionValues, ComeFromEachSpellingInOrder) {
  EXPECT_EQ(find_option_values({"-Ia", "x.cu", "-I", "b", "--include-path=c", "-isystemd", "-I=e"},
                               {"-I", "-isystem", "--include-path"}),
            (Strings{"a", "b", "c", "d", "e"}));
}

TEST(OptionValues, AreNotTakenFromALongerNameAValueOrTheEnd) {
  EXPECT_EQ(find_option_values({"--build-and-test", "--build", "--build=a", "--build"}, {"--build"}),
            Strings{"--build=a"});
}

}  // namespace
}  // namespace cudahost::tests
