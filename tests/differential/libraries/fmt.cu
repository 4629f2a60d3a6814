#define FMT_HEADER_ONLY
#include <fmt/format.h>

int main() {
  const int values[] = {1, 20, 300};
  fmt::print("{:>8.3f}|{:#x}|{}|{:e}\n", 3.14159, 255U, -3000000000LL, 1e-300);
  fmt::print("{}\n", fmt::format(FMT_STRING("{:*^9}|{}|{}"), "text", 0.1F, fmt::join(values, ",")));
}
