#include "support/windows_bridge.hpp"

namespace cudahost::tests {
namespace {

class SlowWindowsDialect : public BridgeTest {
 protected:
  void SetUp() override {
    BridgeTest::SetUp();
    if (!IsSkipped()) choose("clang-cl@22");
  }

  ProcessResult compile(const std::string& source, Strings options) {
    scratch_.write("case.cu", source + '\n');
    append(options, {"case.cu", "-std=c++17"});
    return nvcc(options);
  }
};

// MSVC's permissive mode finds the base's `width`, and clang finds the global one.
constexpr const char* kDependentBase = R"(constexpr int width = 2;
template <class T> struct Base { static constexpr int width = 8; };
template <class T> struct Tile : Base<T> { T cells[width]; int tag; };
__global__ void read_tag(Tile<float> tile) {})";

TEST_F(SlowWindowsDialect, TheLayoutCheckStopsWhatThePermissiveModeWouldMiscompile) {
  EXPECT_THAT(compile(kDependentBase, {"-c"}), ExitsWithSuccess());
  const Strings permissive{"-c", "-Xcudafe", "--ms_permissive"};
  const ProcessResult stopped = compile(kDependentBase, permissive);
  EXPECT_THAT(stopped.output + stopped.errors, HasSubstr("give nvcc -Xcudafe --no_ms_permissive"));
  EXPECT_THAT(explain(stopped).codes, ::testing::ElementsAre("dialect-mismatch"));

  drop_repair("dialect");
  const ProcessResult checked = compile(kDependentBase, permissive);
  EXPECT_THAT(checked.errors, HasSubstr("parameter 1 of the kernel read_tag: on the device its size is 36"));
  EXPECT_THAT(explain(checked).codes, ::testing::ElementsAre("layout-mismatch"));
  drop_repair("layout-check");
  EXPECT_THAT(compile(kDependentBase, permissive), ExitsWithSuccess());
}

TEST_F(SlowWindowsDialect, FollowsTheHostsPackingAndNamesTheOptionForUnsignedChars) {
  const std::string source = R"(#pragma pack(8)
#pragma pack()
struct Wire { char tag; int value; };
static_assert(sizeof(Wire) == 6 && char(-1) > 0);
__global__ void read(Wire) {})";
  const ProcessResult stopped = compile(source, {"-c", "-Xcompiler", "/Zp2,/J"});
  EXPECT_THAT(stopped.output + stopped.errors, HasSubstr("give nvcc -Xcudafe --unsigned_chars"));
  EXPECT_THAT(compile(source, {"-c", "-Xcompiler", "/Zp2,/J", "-Xcudafe", "--unsigned_chars"}), ExitsWithSuccess());
}

TEST_F(SlowWindowsDialect, NamesTheOptionForEachCharacterType) {
  for (const auto& [host_option, front_end_option] :
       {std::pair("/Zc:char8_t", "--char8_t"), std::pair("/Zc:wchar_t-", "--no_wchar_t_keyword")}) {
    const ProcessResult stopped = compile("", {"-c", "-Xcompiler", host_option});
    EXPECT_THAT(stopped.output + stopped.errors, HasSubstr(std::string("give nvcc -Xcudafe ") + front_end_option));
  }
}

TEST_F(SlowWindowsDialect, GivesABuiltinDeviceCodeOrNamesItsLine) {
  const std::string source =
      R"(__host__ __device__ int count(unsigned* p) { return __builtin_clz(*p) + __builtin_strlen((char*)p); }
__host__ __device__ double power(unsigned* p) { return __builtin_powi(2, *p); }
__global__ void store(unsigned* p) { *p = FUNCTION(p); }
__host__ __device__ int pick(long) { return 1111; }
template <class T> __host__ __device__ int call(T x) { return pick(x); }
__host__ __device__ int pick(int) { return 2222; }
__global__ void store_pick(int* p) { *p = call(0); })";
  ASSERT_THAT(compile(source, {"-ptx", "-DFUNCTION=count"}), ExitsWithSuccess());
  EXPECT_THAT(scratch_.read("case.ptx"), ::testing::AllOf(HasSubstr("clz.b64"), HasSubstr("st.global")));
  // clang-cl parses the template at the end of the file, and so calls the later overload.
  EXPECT_THAT(scratch_.read("case.ptx"), HasSubstr(", 2222;"));
  const ProcessResult stopped = compile(source, {"-c", "-DFUNCTION=power"});
  EXPECT_THAT(stopped.output + stopped.errors, HasSubstr("__builtin_powi_has_no_device_code_at_case_cu_line_2"));
  EXPECT_THAT(explain(stopped).codes, ::testing::ElementsAre("no-device-code"));
}

// The .cpp file is the control: clang-cl and the device must both accept each assertion.
TEST_F(SlowWindowsDialect, PromotesBitFieldsAndInitializesAggregatesAsClangDoes) {
  scratch_.write("control.cpp", "#define HD\n#define IS_CHECKED\n#include \"case.h\"\n");
  scratch_.write("case.cu", R"(#define HD __host__ __device__
#include "case.h"
__global__ void update(Pixel* pixel) { pixel->x += pixel->y * threadIdx.x + kPlain.x; ++pixel->y; })");
  scratch_.write("case.h", R"(#include <type_traits>
#define RED(pixel) ((pixel).x)
constexpr int kBits = 4;
struct Plain { unsigned x = 0; HD constexpr bool is_negative() const { return x - 1 < 1; } };
template <class T> struct Box { T items[2]; HD constexpr const T& get(int index) const { return items[index]; } };
class Pixel {
  unsigned hidden : kBits = 1;
 public:
  unsigned x : 8 = 0, y : 8 = 3;
  long long count : 5 = 1;
  unsigned long long wide : 40 = 0;
  enum class Mode : unsigned { off } mode : 2 = Mode::off;
  HD constexpr int get_difference(Pixel other) const { return (hidden - 5) / 2 + (other.hidden - 9) / 2; }
};
constexpr Pixel kPixel;
constexpr Plain kPlain;
#if defined(IS_CHECKED) || defined(__CUDA_ARCH__)
constexpr Box<Pixel> kBox{};
static_assert(kPixel.x - 1 < 0 && RED(kPixel) > -1 && Pixel{}.x - 1 < 0 && -(&kPixel)->y < 0);
static_assert(float(kBox.get(kPixel.x + 1).x - kBox.items[0].y) == -3 && kPixel.get_difference({}) == -6);
static_assert(sizeof(kPixel.count + 1) == 4 && kPixel.wide - 1 > 0 && kPixel.mode == Pixel::Mode::off);
static_assert(kPlain.x - 1 > 0 && !kPlain.is_negative() && (true ? -1 : kPixel.x) < 0);
template <class Function> constexpr long long apply(Function function) { return function(Pixel{}); }
#define RESULT(...) apply([](Pixel p) -> long long { return __VA_ARGS__; })
static_assert(RESULT(++p.y - 5) == -1 && RESULT(p.y++ - 5) > 0 && RESULT((p.x = 1) - 2) == -1 && RESULT(-(p.x++, p.y)) == -3);
static_assert(RESULT(p.y %= p.x + 2) == 1 && RESULT((p.y += 1) - 5) == -1);
static_assert(RESULT((true ? p.x : p.y) - 1) > 0 && RESULT(sizeof(true ? p.x : p.count)) == 4);
struct Small { ~Small() {} int value; };
struct MoveOnly { MoveOnly(MoveOnly&&) = default; };
static_assert(__is_trivially_relocatable(Small) && !__is_trivially_relocatable(MoveOnly));
struct Pair { int first, second; };
static_assert(std::is_nothrow_constructible_v<Pair, int, int> && std::is_constructible_v<int[2], int>);
static_assert(!std::is_constructible_v<Pair, int, int, int> && !std::is_constructible_v<int[], int>);
#endif)");
  EXPECT_THAT(nvcc({"-c", "case.cu", "control.cpp", "-std=c++20"}), ExitsWithSuccess());
}

TEST_F(SlowWindowsDialect, StopsAtAPromotionThatTheDeviceCannotFollow) {
  const ProcessResult stopped = compile(R"(struct Bits { unsigned long long count : 5; unsigned other; };
__device__ void divide(Bits& bits, int divisor) { bits.count /= divisor; }
__device__ bool is_small(const Bits& bits) { auto& [count, other] = bits; return count - 1 < 0; }
struct Digit { unsigned value : 4; };
__host__ __device__ constexpr int negate(Digit digit) { return digit.value /= -1; }
static_assert(negate({3}) == 13);)",
                                        {"-ptx"});
  EXPECT_THAT(stopped.output + stopped.errors,
              ::testing::AllOf(HasSubstr("write field = field / divisor"), HasSubstr("binding_needs_a_static_cast"),
                               HasSubstr("negative_divisor_of_a_bit_field")));
}

TEST_F(SlowWindowsDialect, StopsWhereOnlyClangWouldFindALaterOverload) {
  const std::string source = R"(#define HD __host__ __device__
struct Own {};
HD int pick(const void*) { return 1; }
template <class T> HD int call(T x) { return pick(x); }
template <class T> HD int pick(T*) { return 2; }
int run(TYPE* pointer) { return call(pointer); })";
  EXPECT_THAT(compile(source, {"-c", "-DTYPE=int"}), ExitsWithCode(1, "a template calls 'pick' before one of its"));
  EXPECT_FALSE(fs::exists(scratch_.path("case.obj")));
  EXPECT_THAT(compile(source, {"-c", "-DTYPE=Own"}), ExitsWithSuccess());
}

}  // namespace
}  // namespace cudahost::tests
