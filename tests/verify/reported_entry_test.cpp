#include "verify/cache/reported_entry.hpp"
#include "support/test_directory.hpp"
#include "verify/cache/input_fingerprints.hpp"

namespace cudahost::tests {
namespace {

// The inputs of a compiler that is not traced, as on Windows.
class ReportedInputs : public ::testing::Test {
 protected:
  ReportedInputs() {
    scratch_.write("app/main.cu");
    scratch_.write("second/sub/Kernel.cu");
    step_.command = {.environment = {}, .directory = scratch_.path("app")};
    step_.extract_dependencies = [](std::string& /*output*/) { return DependencyList(); };
  }

  std::vector<StepInput> list_inputs() {
    auto inputs = list_reported_inputs(step_, {"main.cu", "../second/sub/Kernel.cu"}, fs::file_time_type::max());
    InputFingerprints(scratch_.path("hashes")).fill_fingerprints(step_, inputs);
    return inputs;
  }

  bool is_invalidated_by(const std::string& new_file) {
    const std::vector<StepInput> inputs = list_inputs();
    const fs::path file = scratch_.write(new_file);
    const bool is_invalidated = !InputFingerprints(scratch_.path("hashes")).are_unchanged(step_, inputs);
    fs::remove(file);
    return is_invalidated;
  }

  TestDirectory scratch_;
  BuildStep step_;
};

TEST_F(ReportedInputs, CoverEverySpellingOfASearchDirectory) {
  scratch_.write("app/options", "-I../first");
  scratch_.write("app/empty");
  const std::vector<Strings> spellings{{"-I../first,../second"},
                                       {"-I../other,../first"},
                                       {"-I", "../first"},
                                       {"--include-path=../first"},
                                       {"/I../first"},
                                       {"-external:I../first"},
                                       {"-imsvc../first"},
                                       {"-Xcompiler=/W4,/I../first"},
                                       {"-Xcompiler", "/W4 /I../first"},
                                       {"/clang:-iquote../first"},
                                       {"-optf", "empty,options"},
                                       {"@options"}};
  for (const Strings& arguments : spellings) {
    step_.command.arguments = arguments;
    EXPECT_TRUE(is_invalidated_by("first/sub/kernel.cu")) << arguments.back();
    EXPECT_FALSE(is_invalidated_by("first/notes.txt")) << arguments.back();
  }
  step_.command.arguments.clear();
  EXPECT_FALSE(is_invalidated_by("first/sub/kernel.cu"));
  step_.command.environment.set("CL", "/I../first");
  EXPECT_TRUE(is_invalidated_by("first/sub/kernel.cu"));
}

TEST_F(ReportedInputs, CoverWhatASourceLookedForInVain) {
  scratch_.write("app/main.cu", "#if __has_include(<local/options.def>)\n#include \"../common/a.h\"\n#endif\n");
  step_.command.arguments = {"-I../first/include"};
  EXPECT_TRUE(is_invalidated_by("first/include/local/options.def"));
  EXPECT_TRUE(is_invalidated_by("common/a.h"));
}

TEST_F(ReportedInputs, CoverLookupsThroughAMacroOrAParentDirectory) {
  scratch_.write("app/main.cu", R"(#define HAS(name) __has_include(name)
#define CONFIG <named/config.h>
#if HAS(<wrapped/a.h>) || HAS(CONFIG) || \
    __has_include( \
    <continued/b.h>)
#include <../up/c.h>
#endif  // __has_include(NAME)
)");
  step_.command.arguments = {"-I../first"};
  for (const char* file : {"first/wrapped/a.h", "first/named/config.h", "first/continued/b.h", "up/c.h"})
    EXPECT_TRUE(is_invalidated_by(file)) << file;
  EXPECT_FALSE(is_invalidated_by("first/wrapped/other.h"));
}

TEST_F(ReportedInputs, AreUnknownForAMacroOperandInAFileWithAnAbsolutePath) {
  const std::string header = scratch_.write("app/a.h", "#if __has_include(NAME)\n#endif\n").string();
  EXPECT_THROW(list_reported_inputs(step_, {header}, fs::file_time_type::max()), UncacheableStep);
}

TEST_F(ReportedInputs, AreUnknownIfTheCompilerMayReadMore) {
  for (const char* text : {R"(asm(".incbin \"data\"");)", "#embed <data>", "#if __has_include(NAME)", "__TIME__"}) {
    scratch_.write("app/main.cu", text);
    EXPECT_THROW(list_inputs(), UncacheableStep) << text;
  }
  scratch_.write("app/main.cu");
  step_.command.arguments = {"-Xcompiler=/winsysroot,sdk"};
  EXPECT_THROW(list_inputs(), UncacheableStep);
}

}  // namespace
}  // namespace cudahost::tests
