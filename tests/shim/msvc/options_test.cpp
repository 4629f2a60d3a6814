#include "base/quoting.hpp"
#include "shim/msvc/call.hpp"
#include "support/test_directory.hpp"

namespace cudahost::tests {
namespace {

std::string translate_line(std::string_view line) {
  return join_windows_arguments(ClCall(split_windows_arguments(line)).arguments);
}

TEST(ClOptions, EverySpellingOfAValueBecomesOneArgument) {
  EXPECT_EQ(translate_line("/wd 4819 -wd4819 /W 3"), "-wd4819 -wd4819 -W3");
  EXPECT_EQ(translate_line("/D X /DY#1 -D Z=a#b /U X"), "-DX -DY=1 -DZ=a#b -UX");
  EXPECT_EQ(translate_line(R"(/I "my dir" /external:I dir /FI a.h)"), R"("-Imy dir" -external:Idir -FIa.h)");
  EXPECT_EQ(translate_line("/Foa.obj /Fo:b.obj /Fo: c.obj"), "-Foa.obj -Fob.obj -Foc.obj");
  EXPECT_EQ(translate_line("/Fa a.cpp /Zp b.cpp"), "-Fa a.cpp -Zp b.cpp");
}

TEST(ClOptions, ADroppedOptionTakesItsValueWithIt) {
  EXPECT_EQ(translate_line("/we 4999 /w1 4996 /analyze:log a.xml /Zm200 /RTC1 /validate-charset a.cpp"), "a.cpp");
}

TEST(ClOptions, AWarningThatClangAlsoHasBecomesAnError) {
  EXPECT_EQ(translate_line("/we 4715 /we4996 /we5262"),
            "-Werror=return-type -Werror=deprecated-declarations -Werror=implicit-fallthrough");
}

TEST(ClOptions, AnOptionThatClangSpellsDifferentlyIsTranslated) {
  EXPECT_EQ(translate_line("/ZI /constexpr:depth 9 /arch:SSE4.2 /EHscr /EHr"),
            "-Z7 -clang:-fconstexpr-depth=9 -clang:-msse4.2 -EHsc");
  EXPECT_EQ(translate_line("/Zc:inline,wchar_t-,trigraphs"), "-Zc:wchar_t- -Zc:trigraphs");
  EXPECT_EQ(ClCall({"/F", "4096", "/Fm", "a.obj"}).for_linker, (Strings{"-stack:4096", "-map"}));
}

TEST(ClOptions, AnOptionThatClangWouldIgnoreIsReportedAsGiven) {
  const ClCall call({"/Qspectre", "/Qspectre-", "-Zc:forScope-", "/source-charset:.1252", "/FU", "a.dll", "a.cpp"});
  EXPECT_EQ(call.unsupported_options, (Strings{"/Qspectre", "/Zc:forScope-", "/source-charset:.1252", "/FU"}));
  EXPECT_EQ(call.arguments, Strings{"a.cpp"});
}

TEST(ClOptions, TheHostsOwnOptionsPassUnchanged) {
  constexpr std::string_view kLine =
      "-Wno-unused -Werror -march=haswell /clang:-O3 -Xclang -C -flto /Qipo -fuse-ld=lld";
  EXPECT_EQ(translate_line(kLine), kLine);
}

TEST(ClOptions, AResponseFileIsTranslatedToo) {
  TestDirectory scratch;
  EXPECT_EQ(ClCall({"@" + scratch.write("a.rsp", "/wd 4819\r\n/D X\r\n").string()}).arguments,
            (Strings{"-wd4819", "-DX"}));
}

TEST(ClCall, RecognizesTheDependencyScanAndACompilerCachesPreprocessing) {
  EXPECT_EQ(ClCall({"/E", "/nologo", "/showIncludes", "/D", "__CUDACC__", "a.cu"}).step, ClCall::Step::dependency_scan);
  EXPECT_EQ(ClCall({"-E", "/showIncludes", "-D__CUDACC__", "-D__NVCC__", "a.cu"}).step, ClCall::Step::preprocess_cuda);
  EXPECT_EQ(ClCall({"-P", "-Fia.ii", "-D__CUDACC__", "a.cu"}).step, ClCall::Step::preprocess_cuda);
}

}  // namespace
}  // namespace cudahost::tests
