#include "support/findings.hpp"

namespace cudahost::tests {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr const char* kMsb3721Error =
    "C:\\VS\\CUDA 12.4.targets(799,9): error MSB3721: The command \"\"C:\\CUDA\\v12.4\\bin\\nvcc.exe\" k.cu\" exited "
    "with code 2.\n";

TEST(Signatures, OtherSpellingsAndLanguages) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"msvc-too-new",
       "host_config.h(153): fatal error C1189: #error \u6307\u4ee4:  -- unsupported Microsoft Visual Studio version!"},
      {"msvc-too-new", "nvcc fatal : nvcc cannot find a supported version of Microsoft Visual Studio."},
      {"props-missing",
       "\u9519\u8bef\tMSB4019\t\u627e\u4e0d\u5230\u201cC:\\VC\\BuildCustomizations\\CUDA 10.0.props\u201d"},
      {"props-missing", R"(error MSB4019: Das Projekt "C:\VC\CUDA 9.1.targets" wurde nicht gefunden.)"},
      {"props-missing", R"(a.vcxproj : error  : The imported project "C:\VC\CUDA .props" was not found.)"},
      {"props-missing", R"(error MSB4019: The imported project "D:\cuda work\CUDA\CUDA 11.2.props" was not found.)"},
      {"props-missing", R"(error MSB4278: The imported file "$(VCTargetsPath)\CUDA 12.1.props" does not exist)"},
      {"toolkit-dir-empty", "error : The CUDA Toolkit directory '' does not exist."},
      {"non-ascii-path",
       "ptxas C:/Users/REN~1/k.ptx, line 9; fatal : Parsing error near '-'\nMSB3721: nvcc \"C:\\Ren\xE9\\k.cu\""},
      {"intel-refused", "#error -- unsupported ICC configuration! Only ICC 15.0 is supported"},
      {"clang-too-new", "nvcc fatal : The version ('60000') of the host compiler ('clang') is not supported"},
      {"gcc-too-new", "/usr/include/c++/15/type_traits(554): error: type name is not allowed"},
      {"gcc-too-new",
       "/usr/include/c++/11/bits/std_function.h:435:145: error: parameter packs not expanded with '...'"},
      {"gcc-too-new", "/usr/include/stdlib.h(141): error: identifier \"_Float32\" is undefined"},
      {"glibc-conflict",
       "bits/mathcalls.h(206): error: exception specification is incompatible with that of previous function "
       "\"rsqrtf\""},
      {"libstdcxx-mismatch",
       "a.cpp:(.text+0x2a): r\u00e9f\u00e9rence ind\u00e9finie vers \u00ab __cxa_call_terminate \u00bb"},
      {"libstdcxx-mismatch", "ld: k.o: undefined reference to symbol '__cxa_guard_acquire@@CXXABI_1.3'"},
      {"libstdcxx-mismatch", "libk.so: undefined reference to `std::condition_variable::wait()@GLIBCXX_3.4.30'"},
      {"libstdcxx-mismatch", "libstdc++.so.6: version `GLIBCXX_3.4.32' not found (required by ./app)"},
      {"runtime-library-mismatch", "error LNK2038: Konflikt ermittelt f\xFCr \"RuntimeLibrary\""},
      {"runtime-library-mismatch", "lld-link: error: /failifmismatch: mismatch detected for 'RuntimeLibrary':"},
      {"arch-unsupported", "ptxas fatal : Value 'sm_30' is not defined for option 'gpu-name'"},
      {"driver-too-old", "CUDA error at a.cu:12 code=35(cudaErrorInsufficientDriver) \"cudaGetDeviceCount(&n)\""},
      {"api-removed", "a.cpp(9): error C2039: 'computeMode': is not a member of 'cudaDeviceProp'"},
      {"api-removed",
       "a.cpp:3:9: error: \u2018struct cudaDeviceProp\u2019 has no member named \u2018memoryClockRate\u2019"},
      {"api-removed", "a.cpp:3:9: error: \u2018cudaThreadExit\u2019 was not declared in this scope"},
      {"opencl-header-missing", "a.c(1): fatal error C1083: Impossible d'ouvrir le fichier include : 'CL/opencl.h'"},
      {"opencl-header-missing", "a.c:1:10: fatal error: 'CL/opencl.hpp' file not found"},
      {"opencl-not-linked",
       "error LNK2019: Verweis auf nicht aufgel\xF6stes externes Symbol \"__imp_clCreateContext\""},
      {"opencl-not-linked", "/usr/bin/ld: cannot find -lOpenCL: No such file or directory"},
      {"opencl-no-platform", "LogicError: clGetPlatformIDs failed: PLATFORM_NOT_FOUND_KHR"},
      {"toolkit-missing", "make: nvcc: No such file or directory\nmake: *** [Makefile:2: k.o] Error 127"}};
  for (const auto& [code, log] : cases) EXPECT_THAT(get_diagnostic_codes(diagnose_log(log)), ElementsAre(code)) << log;
}

TEST(Signatures, SimilarMessagesGiveNoFinding) {
  for (const char* log :
       {"nvcc warning : incompatible redefinition for option 'compiler-bindir', the last value of this option was used",
        "nvcc warning : Support for architectures prior to '<compute/sm/lto>_75' will be removed",
        "preprocessor.h(20): warning: MSVC/cl.exe with traditional preprocessor is used.",
        "/usr/include/c++/12/bits/stl_vector.h(435): error: static assertion failed with \"no copy\"",
        "/usr/include/c++/12/vector(12): here\nk.cu(3): error: type name is not allowed",
        "/cuda-12.9/bin/nvcc k.cu\n/usr/include/c++/12/tuple(9): error: type name is not allowed",
        "/usr/local/cuda/include/x.h(3): error: function \"isinf(double)\" has already been defined",
        "ptxas /tmp/k.ptx, line 208; fatal   : Parsing error near ':': syntax error",
        R"(error MSB4019: The imported project "D:\cuda\opencv.props" was not found.)",
        R"(error MSB4019: The imported project "D:\app\cuda.props" was not found.)",
        "masm.targets(69,5): error MSB3721: The command \"ml64.exe /c a.asm\" exited with code 1.",
        "error LNK2038: mismatch detected for '_MSC_VER': value '1800' doesn't match value '1900'",
        "   12 |   if (clGetPlatformIDs(0, 0, &n) == -1001) return;",
        "ptxas C:/k.ptx, line 2; fatal : Parsing error near ':'\n\"C:\\k.cu\"\u5df2\u9000\u51fa",
        "C:\\k.cu(7): error: asm operand type size(8) does not match type/size implied by constraint 'r'",
        R"(nvcc fatal   : Could not open output file 'C:\full\tmpxft_00001')",
        R"(c1xx: fatal error C1083: ?????????: 'C:\app\k.cu': No such file or directory)",
        "Could not load dynamic library 'libcudart.so.11.0'; dlerror: libcudart.so.11.0: cannot open shared object",
        "-- Looking for CL/cl.h - not found",
        "k.cu(4): warning #1444-D: function \"cudaThreadSynchronize\" was declared deprecated",
        "/usr/lib/libstdc++.so.6(+0xa9f) [0x7f]\n/usr/lib/libstdc++.so.6(__gxx_personality_v0+0x2a)",
        "sh: 1: nvcc: not found\nbuilding for the CPU"}) {
    EXPECT_THAT(get_diagnostic_codes(diagnose_log(log)), IsEmpty()) << log;
  }
}

TEST(Signatures, Msb3721CountsOnlyWithoutAnotherError) {
  EXPECT_THAT(get_diagnostic_codes(diagnose_log(kMsb3721Error)), ElementsAre("nvcc-failed"));
  EXPECT_THAT(get_diagnostic_codes(diagnose_log(std::string(kMsb3721Error) +
                                                "nvcc fatal : Unsupported gpu architecture 'compute_35'\n")),
              ElementsAre("arch-unsupported"));
  const std::string typo = std::string("k.cu(3): error : identifier \"x\" is undefined\n") + kMsb3721Error;
  EXPECT_THAT(diagnose_log(typo), IsEmpty());
  EXPECT_THAT(scan_log(make_byte_source(typo)).first_error.value().text, HasSubstr("k.cu(3)"));
}

TEST(Signatures, ARepeatedCauseIsReportedOnceAndBeforeASymptom) {
  const auto findings =
      diagnose_log("nvcc error : 'cudafe++' died with status 0xC0000005\n" +
                   replace_all("xxxx", "x", "STL1002: Unexpected compiler version, expected CUDA 12.4 or newer.\n"));
  ASSERT_THAT(get_diagnostic_codes(findings), ElementsAre("stl-needs-newer-cuda", "cudafe-crash"));
  EXPECT_EQ(findings[0].evidence.line, 2U);
}

TEST(Signatures, VersionsComeFromWhatTheBuildUsedAndNotFromPath) {
  const auto findings = diagnose_log(
      "cl.exe /FI C:\\\\VS\\\\VC\\\\Tools\\\\MSVC\\\\14.41.34120\\\\include -D__CUDACC_VER_MAJOR__=12 "
      "-D__CUDACC_VER_MINOR__=1\n"
      "PATH=C:\\CUDA\\v11.8\\bin;C:\\CUDA\\v11.8\\libnvvp\n#error:  -- unsupported Microsoft Visual Studio version!\n");
  EXPECT_THAT(format_findings(findings), HasSubstr("versions: cuda 12.1, msvc 14.41.34120\n"));
}

TEST(Signatures, IntelIsNotAlsoReportedAsClang) {
  EXPECT_THAT(get_diagnostic_codes(
                  diagnose_log("error: -- unsupported Intel ICX compiler!\nerror: -- unsupported clang version!")),
              ElementsAre("intel-refused"));
}

}  // namespace
}  // namespace cudahost::tests
