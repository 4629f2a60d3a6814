#include "platform/files.hpp"
#include "shim/gnu/needed_repairs.hpp"
#include "support/test_directory.hpp"
#include "toolchain/probe_dependencies.hpp"

namespace cudahost::tests {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::IsEmpty;
using ::testing::Key;

// A toolkit of two headers, with no program in it.
class GnuIncompatibilities : public ::testing::Test {
 protected:
  GnuIncompatibilities() {
    toolkit_.nvcc = scratch_.path("bin/nvcc");
    toolkit_.host_config = scratch_.write(
        "crt/host_config.h", "#if !__NV_NO_HOST_COMPILER_CHECK && __GNUC__ > 13\n#error too new\n#endif\n");
    scratch_.write("crt/math_functions.h", "double sinpi(double x);\ndouble rsqrt(double x);\n");
  }

  static Host make_gcc(int version, int glibc) {
    return {.macros = {{"__GNUC__", version}, {"__GLIBC_MINOR__", glibc}}};
  }
  static Host make_clang(int library) {
    return {.kind = HostKind::clang, .macros = {{"__GNUC__", 4}, {"__clang__", 1}, {"_GLIBCXX_RELEASE", library}}};
  }
  GnuRepairs find_repairs(const Host& host) {
    return find_needed_repairs(inventory_, assess_support(toolkit_, host, {}));
  }

  TestDirectory scratch_;
  Toolkit toolkit_{{12, 4}};
  Inventory inventory_{Machine{.windows = false, .environment = {}, .root = scratch_.path()}};
};

TEST_F(GnuIncompatibilities, FollowTheReleaseOfGlibc) {
  EXPECT_THAT(find_incompatibilities(toolkit_, make_gcc(13, 40)), IsEmpty());
  EXPECT_THAT(find_incompatibilities(toolkit_, make_gcc(13, 41)), ElementsAre(Key(Incompatibility::sinpi_in_glibc)));
  EXPECT_THAT(find_repairs(make_gcc(13, 42)),
              ElementsAre(Field(&GnuRepair::name, "sinpi"), Field(&GnuRepair::name, "rsqrt")));
  EXPECT_EQ(assess_support(toolkit_, make_gcc(13, 41), {}).support_status, SupportStatus::bridged);
}

TEST_F(GnuIncompatibilities, ExcludeAFunctionThatTheMathHeaderDeclaresNoexcept) {
  scratch_.write("crt/math_functions.h", "double sinpi(double x) noexcept(true);\ndouble rsqrt(double x);\n");
  EXPECT_THAT(find_incompatibilities(toolkit_, make_gcc(13, 42)), ElementsAre(Key(Incompatibility::rsqrt_in_glibc)));
}

TEST_F(GnuIncompatibilities, IncludeTheLibstdcxxThatClangUses) {
  EXPECT_EQ(assess_support(toolkit_, make_clang(13), {}).support_status, SupportStatus::supported);
  const Toolchain toolchain = assess_support(toolkit_, make_clang(14), {});
  EXPECT_EQ(toolchain.support_status, SupportStatus::bridged);
  EXPECT_THAT(toolchain.reason, HasSubstr("libstdc++ of GCC 14"));
}

TEST_F(GnuIncompatibilities, AreAnErrorWhenTheFrontEndIsMissing) {
  for (const Host& host : {make_gcc(14, 36), make_clang(14)})
    EXPECT_THAT([&] { find_repairs(host); }, ThrowsError(ExitCode::bad_input, "cudafe++ is missing"));
}

TEST(ProbeDependencies, InvalidateTheCachedResultOnlyWhenTheyChange) {
  TestDirectory scratch;
  scratch.write("c++/12/config", "12");
  int probe_count = 0;
  const auto get_result = [&] {
    ProbeCache cache(scratch.path("probes"));
    const std::string text = get_or_compute_with_dependencies(cache, "library", {}, [&] {
      return ProbeResult{std::to_string(++probe_count), {scratch.path("c++"), scratch.path("c++/12/config")}};
    });
    cache.save();
    return text;
  };
  EXPECT_EQ(get_result(), "1");
  EXPECT_EQ(get_result(), "1");
  scratch.write("c++/12/config", "12.3");
  EXPECT_EQ(get_result(), "2");
  scratch.write("c++/14/config", "14");
  EXPECT_EQ(get_result(), "3");
  EXPECT_EQ(get_result(), "3");
  for (const fs::path& entry : list_directory(scratch.path("probes"))) scratch.write(entry, "{\"text\":");
  EXPECT_EQ(get_result(), "4");
  EXPECT_EQ(get_result(), "4");
}

}  // namespace
}  // namespace cudahost::tests
