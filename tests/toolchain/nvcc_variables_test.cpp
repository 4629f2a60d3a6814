#include "toolchain/nvcc_variables.hpp"

#include <gtest/gtest.h>

namespace cudahost::tests {

TEST(NvccVariables, RemovesOnlyWholeInjectedFlags) {
  Environment environment;
  environment.set("NVCC_APPEND_FLAGS", R"(-ccbin g++-14 -ccbin  g++ -DA="b")");
  EXPECT_EQ(get_user_nvcc_flags(environment).size(), 5U);
  environment.set(kInjectedFlagsVariable, "-ccbin g++");
  EXPECT_EQ(get_user_nvcc_flags(environment), (Strings{"-ccbin", "g++-14", "-DA=b"}));
  EXPECT_EQ(format_user_nvcc_flags(environment), R"(-ccbin g++-14 -DA="b")");
}

}  // namespace cudahost::tests
