// CUTLASS names this intrinsic of cl.exe, which clang-cl lacks. The .cu file gets no such help.
#if defined(__clang__) && defined(_MSC_VER) && !defined(__CUDACC__)
unsigned long long _udiv128(unsigned long long, unsigned long long, unsigned long long, unsigned long long*);
#endif

#include <cutlass/array.h>
#include <cutlass/bfloat16.h>
#include <cutlass/half.h>
#include <cute/layout.hpp>

#include "device_check.hpp"

struct Tile {
  int row_count;
  cutlass::half_t scale;

  HOST_DEVICE Results operator()() const {
    const auto layout = cute::make_layout(cute::make_shape(row_count, cute::Int<4>{}), cute::LayoutRight{});
    cutlass::Array<cutlass::half_t, 4> values;
    values.fill(scale);
    values[2] = scale * scale;
    return {{static_cast<double>(layout(2, 3)), static_cast<double>(cute::size(layout)),
             static_cast<double>(cute::cosize(layout)), static_cast<float>(cutlass::half_t(values[2])),
             static_cast<float>(cutlass::bfloat16_t(row_count / 3.0F)), sizeof(values)}};
  }
};

int main() { return check_function(Tile{5, cutlass::half_t(1.5F)}); }
