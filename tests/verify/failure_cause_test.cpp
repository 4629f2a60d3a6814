#include "verify/run/failure_cause.hpp"

#include <gtest/gtest.h>

namespace cudahost::tests {

TEST(FailureCause, PrefersALackOfResourcesToTheFaultThatFollows) {
  using enum FailureCause;
  EXPECT_EQ(classify_failure({139, "code=2(cudaErrorMemoryAllocation)"}, false), contention);
  EXPECT_EQ(classify_failure({1, "CUBLAS_STATUS_ALLOC_FAILED\nTest failed"}, false), contention);
  EXPECT_EQ(classify_failure({137}, false), contention);
  EXPECT_EQ(classify_failure({139}, false), program_fault);
  EXPECT_EQ(classify_failure({static_cast<int>(0xC0000005U)}, true), program_fault);
  EXPECT_EQ(classify_failure({1, "Result = FAIL"}, false), program_fault);
  EXPECT_EQ(classify_failure({139}, true), unknown);
  EXPECT_EQ(classify_failure({1, "cannot lock the file"}, false), unknown);
}

}  // namespace cudahost::tests
