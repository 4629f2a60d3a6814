#include "project/source_includes.hpp"

#include "support/test_directory.hpp"

namespace cudahost::tests {
namespace {

class SourceIncludesTest : public ::testing::Test {
 protected:
  SourceIncludes scan_source(const std::string& text,
                             IncludeScanner::Language language = IncludeScanner::Language::cuda) {
    return IncludeScanner().scan_sources({{settings_, {scratch_.write("app/main.cu", text)}}}, language);
  }

  TestDirectory scratch_;
  IncludeSettings settings_;
};

TEST_F(SourceIncludesTest, ReadsWholeFilesAndFollowsHeadersThatIncludeEachOther) {
  scratch_.write("app/a.h", "#ifndef A_H\r\n#define A_H\r\n#include \"a.h\"\r\n#include <lib\\b.h>\r\n#endif\r\n");
  scratch_.write("include/lib/b.h", "#include \"../../app/a.h\"\n#ifdef __CUDACC__\n#include <cuda/atomic>\n#endif\n");
  const std::string source = std::string(70000, '\n') + "auto glob = \"data/*\";\n# include /* own */ \"a.h\"\n";
  EXPECT_FALSE(scan_source(source).includes_cccl);
  settings_.add_flags({"-I../include"}, scratch_.path("app"));
  EXPECT_TRUE(scan_source(source).includes_cccl);
  settings_.add_flags({"-include", "a.h"}, scratch_.path("app"));
  EXPECT_TRUE(scan_source("").includes_cccl);
}

TEST_F(SourceIncludesTest, IgnoresTextThatIsNotCompiled) {
  const SourceIncludes includes = scan_source(R"cpp(/*
#include <thrust/sort.h>
*/
                                                    const char* kernel = R"(
#include <cub/cub.cuh>
)";
#if 0
#include <thrust/sort.h>
#elif defined(__APPLE__) || !defined(_WIN32)
#include <thrust/sort.h>
#else
#include <CL/cl.h>
#endif
#include <cuda/own_kernels.h>
#include "cuda_runtime.h"
  )cpp");
  EXPECT_FALSE(includes.includes_cccl);
  EXPECT_TRUE(includes.includes_opencl);
  EXPECT_TRUE(includes.unevaluated.empty());
}

TEST_F(SourceIncludesTest, ListsWhatMayHideAUse) {
  const std::string source =
      "#include HEADER\n#include \"generated.h\"\n#if LEVEL > 1\n#include <cub/cub.cuh>\n#endif\n";
  Strings locations;
  for (const auto& [file, line, description] : scan_source(source).unevaluated)
    locations.push_back(fmt::format("{}: {}", line, description));
  EXPECT_EQ(locations,
            (Strings{"1: the macro in an #include", "2: the file of an #include", "4: the condition of an #include"}));
  settings_.definitions = {"LEVEL=2"};
  EXPECT_TRUE(scan_source(source).includes_cccl);
  EXPECT_TRUE(scan_source(source).unevaluated.empty());
}

}  // namespace
}  // namespace cudahost::tests
