#include "shim/gnu/standard_check.hpp"

#include "platform/files.hpp"
#include "support/test_directory.hpp"

namespace cudahost::tests {
namespace {

// Runs the g++ on PATH as a host whose default standard is C++20.
class StandardCheck : public ::testing::Test {
 protected:
  // Returns the error message, or an empty string.
  std::string check_source(const std::string& source, const Strings& options = {}) {
    scratch_.write("main.cu", source + '\n');
    Command command{Environment::current().find_program("g++").value_or("g++"),
                    {"-std=gnu++20", "-E", "-x", "c++", "main.cu", "-std=gnu++17"},
                    environment_,
                    scratch_.path()};
    append(command.arguments, options);
    command.environment.set("CUDAHOST_TRACE", scratch_.path("trace").string());
    const ProcessResult process_result = capture_output(command, {.errors_apart = true});
    EXPECT_EQ(process_result.status, 0) << process_result.errors;
    const fs::path working_directory = fs::current_path();
    fs::current_path(scratch_.path());
    std::string message;
    try {
      require_same_headers(command, "-std=gnu++17", process_result.output);
    } catch (const Error& error) {
      message = error.what();
    }
    fs::current_path(working_directory);
    return message;
  }

  std::string check_header(const std::string& header, const std::string& source = "") {
    scratch_.write("shared.h", header + '\n');
    return check_source("#include \"shared.h\"\n" + source);
  }

  TestDirectory scratch_;
  Environment environment_ = Environment::current();
};

TEST_F(StandardCheck, NamesAHeaderHoweverItUsesTheStandard) {
  for (const char* header : {
           "char bytes[__cplusplus > 201703L ? 16 : 8];",
           "#if __cplusplus > 201703L\nlong id;\n#endif",
           "#ifdef __cpp_concepts\nlong id;\n#endif",
           "#include <version>\n#ifdef __cpp_lib_span\nlong id;\n#endif",
           "#define JOIN(a, b) a##b\nlong id = JOIN(__c, plusplus);",
           "#pragma GCC system_header\nlong id = __cplusplus;",
           "#if __cplusplus > 201703L\n#pragma pack(1)\n#endif",
           "inline auto get_label() { return u8\"x\"; }",
       }) {
    EXPECT_THAT(check_header(header), HasSubstr("shared.h reads differently")) << header;
  }
}

TEST(RuleDependentHeader, IsOneOfTheUsersWithCxxConstructs) {
  const auto check = [](std::string_view header, std::string_view source) {
    return has_rule_dependent_header(
        fmt::format("# 1 \"a.cu\"\n# 1 \"a.h\" 1\n{}\n# 2 \"a.cu\" 2\n{}\n", header, source));
  };
  EXPECT_TRUE(check("struct A { A() = default; };", ""));
  EXPECT_TRUE(check("bool operator==(A, B);", ""));
  EXPECT_TRUE(check("inline A pass(A&& a) { return a; }", ""));
  EXPECT_FALSE(check("struct A { int id; }; int get_id(struct A*);", "std::vector<A> values;"));
}

TEST_F(StandardCheck, NamesAHeaderHoweverItIsFound) {
  const std::string directory = scratch_.write("c++/library/id.h", "long id = __cplusplus;\n").parent_path().string();
  for (const char* option : {"-I", "-isystem", "-idirafter", "-iquote"}) {
    EXPECT_THAT(check_source("#include \"id.h\"", {option, directory}), HasSubstr("id.h reads")) << option;
  }
  EXPECT_THAT(check_source("", {"-include", directory + "/id.h"}), HasSubstr("id.h reads"));
  for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH"}) {
    environment_ = Environment::current();
    environment_.set(variable, directory);
    EXPECT_THAT(check_source("#include <id.h>"), HasSubstr("id.h reads")) << variable;
  }
}

TEST_F(StandardCheck, FollowsAMacroBetweenTheHeaderTheSourceAndTheCommandLine) {
  EXPECT_THAT(check_header("#define SIZE (__cplusplus / 100)", "char bytes[SIZE];"), HasSubstr("main.cu reads"));
  scratch_.write("shared.h", "char bytes[SIZE];\n");
  EXPECT_THAT(check_source("#define SIZE __cplusplus\n#include \"shared.h\""), HasSubstr("shared.h reads"));
  EXPECT_THAT(check_source("#include \"shared.h\"", {"-DSIZE=__cplusplus"}), HasSubstr("shared.h reads"));
}

TEST_F(StandardCheck, NamesAHeaderThatOnlyTheNewerStandardIncludesOrThatFailsUnderIt) {
  scratch_.write("new.h", "long id;\n");
  EXPECT_THAT(check_header("#if __cplusplus > 201703L\n#include \"new.h\"\n#endif"), HasSubstr("new.h reads"));
  EXPECT_THAT(check_header("#if __cplusplus > 201703L\n#error too new\n#endif"), HasSubstr("too new"));
}

TEST_F(StandardCheck, AcceptsAHeaderThatReadsTheSame) {
  EXPECT_EQ(check_header("#if __cplusplus > 201703L\n#define UNUSED 1\nint same = 1;\n#else\nint same=1;\n#endif\n"
                         "#include <memory>\n#include <sys/socket.h>\n#include <unistd.h>\n"
                         "int count = __COUNTER__ + __COUNTER__; auto built = __DATE__ __TIME__;"),
            "");
}

TEST_F(StandardCheck, IgnoresTheToolkitsHeadersBehindASymbolicLink) {
  scratch_.write("cuda-13/include/cuda_runtime.h");
  scratch_.write("cuda-13/include/cccl/thrust/sort.h", "long dialect = __cplusplus;\n");
  fs::create_directory_symlink("cuda-13", scratch_.path("cuda"));
  EXPECT_EQ(check_source("#include <thrust/sort.h>",
                         {"-Icuda/include", "-isystem", "cuda-13/include/cccl", "-include", "cuda_runtime.h"}),
            "");
}

TEST_F(StandardCheck, RunsNoCompilerUnlessAHeaderMayDependOnTheStandard) {
  EXPECT_EQ(check_source("#include <vector>\nlong standard = __cplusplus;"), "");
  EXPECT_EQ(
      check_header("#include <stdint.h>\n#include <stdio.h>\n#ifdef __cplusplus\nextern \"C\"\n#endif\nint get_id();"),
      "");
  EXPECT_FALSE(is_file(scratch_.path("trace")));
  EXPECT_EQ(check_header("#if __cplusplus >= 201103L\nint id;\n#endif"), "");
  EXPECT_EQ(split_lines(scratch_.read("trace")).size(), 1U);
}

}  // namespace
}  // namespace cudahost::tests
