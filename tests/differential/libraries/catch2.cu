#include <catch2/catch.hpp>
#include <cstdio>
#include <vector>

TEST_CASE("A vector grows") {
  const int size = GENERATE(1, 3);
  std::vector<double> values(size, 0.1);
  SECTION("by one element") {
    values.push_back(0.2);
    REQUIRE(values.front() + values.back() == Approx(0.3));
    CHECK_THROWS_AS(values.at(9), std::out_of_range);
    std::puts(Catch::Detail::stringify(values).c_str());
  }
}
