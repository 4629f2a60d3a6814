#include <absl/container/fixed_array.h>
#include <absl/container/inlined_vector.h>
#include <absl/numeric/bits.h>
#include <absl/numeric/int128.h>
#include <absl/types/optional.h>
#include <absl/types/span.h>
// The hash containers include absl::variant, which nvcc rejects with cl.exe too.
#ifndef _WIN32
#include <absl/container/flat_hash_set.h>
#endif

#include <cstdio>

int main() {
  const absl::InlinedVector<int, 2> keys{3, 1, 4, 1, 5};
  absl::FixedArray<int> counts(6, 0);
  for (int key : absl::MakeConstSpan(keys).subspan(1)) ++counts.at(key);
  const absl::optional<absl::uint128> product = absl::uint128(0xfedcba9876543210U) * 1000003U / 7;
  std::printf("%d %d\n", counts[1], absl::countl_zero(static_cast<unsigned>(keys.size())));
  std::printf("%llx\n", static_cast<unsigned long long>(absl::Uint128High64(*product)));
#ifndef _WIN32
  std::printf("%zu\n", absl::flat_hash_set<int>(keys.begin(), keys.end()).size());
#endif
}
