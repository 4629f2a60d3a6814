#include <gtest/gtest.h>

#include <cstdio>
#include <vector>

template <class T>
class Arithmetic : public testing::Test {};
using Types = testing::Types<int, double>;
TYPED_TEST_SUITE(Arithmetic, Types);

TYPED_TEST(Arithmetic, Divides) {
  const std::vector<TypeParam> values{TypeParam{7} / 2, 1};
  EXPECT_GE(values[0], 3);
  EXPECT_THROW(static_cast<void>(values.at(2)), std::out_of_range);
  std::puts(testing::PrintToString(values).c_str());
}

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  auto& tests = *testing::UnitTest::GetInstance();
  // The default printer's output has durations.
  delete tests.listeners().Release(tests.listeners().default_result_printer());
  const int status = RUN_ALL_TESTS();
  std::printf("%d of %d\n", tests.successful_test_count(), tests.total_test_count());
  return status;
}
