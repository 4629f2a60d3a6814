#include "binary/object_producer.hpp"
#include "support/windows_bridge.hpp"

namespace cudahost::tests {
namespace {

class SlowWindowsHost : public BridgeTest {};

TEST_F(SlowWindowsHost, GivesTheUsersOwnDiagnosticsTheirFileAndLine) {
  scratch_.write("Jos\u00e9/own.h", "\ninline bool less(int a, unsigned b) { return a < b; }\n");
  scratch_.write("Jos\u00e9/own.cu", R"(#include "own.h"
int code(long result) { switch (result) { case 0x80004005: return 1; } return 0; }
)");
  choose("clang-cl@22");
  const ProcessResult process_result = nvcc({"-c", "Jos\u00e9/own.cu", "-Xcompiler", "/W4"});
  EXPECT_NE(process_result.status, 0);
  const std::string directory = to_windows_path("Jos\u00e9");
  EXPECT_THAT(process_result.errors,
              HasSubstr(directory + "\\own.h(2): warning: comparison of integers of different signs"));
  EXPECT_THAT(process_result.errors, HasSubstr(directory + "\\own.cu(2): error: case value"));
  EXPECT_THAT(process_result.errors,
              HasSubstr(directory + "\\own.cu(2): note: this narrowing conversion is an extension"));
}

TEST_F(SlowWindowsHost, StopsAtAHeaderWhoseLayoutTheDeviceWouldNotShare) {
  scratch_.write("wire.h", "#ifdef __clang__\nstruct Wire { char a; [[gnu::packed]] int b; };\n#endif\n");
  scratch_.write("wire.cu", "#include \"wire.h\"\n");
  choose("clang-cl@22");
  const ProcessResult process_result = nvcc({"-c", "wire.cu"});
  EXPECT_NE(process_result.status, 0);
  EXPECT_THAT(process_result.errors,
              HasSubstr(to_windows_path("wire.h") + "(2): error: nvcc's front end on Windows cannot"));
  EXPECT_THAT(explain(process_result).codes, ::testing::ElementsAre("attribute-unsupported"));
}

TEST_F(SlowWindowsHost, ListsTheHeadersThatTheHostRead) {
  scratch_.write("my headers/for_clang.h");
  scratch_.write("for_msvc.h");
  scratch_.write("uses.cu", "#ifdef __clang__\n#include <for_clang.h>\n#else\n#include \"for_msvc.h\"\n#endif\n");
  choose("clang-cl@22");
  ASSERT_THAT(nvcc({"-c", "uses.cu", "-Imy headers", "-MD", "-MF", "uses.d"}), ExitsWithSuccess());
  const std::string listed = replace_all(scratch_.read("uses.d"), "\\ ", "\t");
  EXPECT_THAT(listed, HasSubstr("my\theaders/for_clang.h"));
  EXPECT_THAT(listed, HasSubstr("/include/vcruntime.h"));
  EXPECT_THAT(listed, Not(HasSubstr("for_msvc.h")));
  for (const std::string_view word : split(std::string_view(listed).substr(listed.find(" : ") + 3), " \\\r\n")) {
    EXPECT_TRUE(word == "uses.cu" || word.starts_with("C:/")) << word;
  }
}

TEST_F(SlowWindowsHost, BuildsADebugDllWithFlagsThatOnlyClangKnows) {
  scratch_.write("library.cu", R"(__global__ void kernel() {}
extern "C" __declspec(dllexport) int answer() { return ANSWER; }
)");
  scratch_.write("user.cpp", "extern \"C\" __declspec(dllimport) int answer();\nint main() { return answer(); }\n");
  choose("clang-cl@22", "13.5");
  ASSERT_THAT(nvcc({"-shared", "library.cu", "-g", "-Xcompiler", "/MTd,/Zi,/W4,/WX,/clang:-DANSWER=42", "-Xlinker",
                    "/NODEFAULTLIB:libcmt", "-o", "library.dll"}),
              ExitsWithSuccess());
  EXPECT_THAT(scratch_.read("library.pdb"), HasSubstr("library.cu"));
  EXPECT_THAT(build_and_run({"user.cpp", "library.lib", "-cudart", "none"}), ExitsWithCode(42));
}

TEST_F(SlowWindowsHost, OptimizesAtLinkTime) {
  scratch_.write("whole.cu", "__global__ void kernel() {}\nint main() { return 42; }\n");
  choose("clang-cl@22");
  ASSERT_THAT(nvcc({"-c", "whole.cu", "-O2", "-Xcompiler", "-flto"}), ExitsWithSuccess());
  EXPECT_THAT(scratch_.read("whole.obj"), ::testing::StartsWith("BC"));
  EXPECT_THAT(build_and_run({"whole.obj", "-Xcompiler", "-flto"}), ExitsWithCode(42));
}

TEST_F(SlowWindowsHost, KeepsNvccQuietAboutTheLibraryOfAnotherMsvc) {
  scratch_.write("quiet.cu", "#include <charconv>\nint main() {}\n");
  choose("msvc@14.39");
  ASSERT_THAT(nvcc({"-c", "quiet.cu", "-std=c++17", "-Werror", "all-warnings", "-MD", "-MF", "quiet.d"}),
              ExitsWithSuccess());
  EXPECT_THAT(scratch_.read("quiet.d"), HasSubstr("14.39"));
  EXPECT_EQ(read_object_producer(scratch_.path("quiet.obj")).value_or(ObjectProducer{HostKind::gcc}).kind,
            HostKind::msvc);
}

}  // namespace
}  // namespace cudahost::tests
