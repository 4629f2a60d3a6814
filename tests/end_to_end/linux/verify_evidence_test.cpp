#include <chrono>

#include "support/verify_fixture.hpp"

namespace cudahost::tests {
namespace {

// In these Makefiles a copy of `true` stands for a linked program.
class VerifyMakefiles : public FakeToolkitVerifyTest {
 protected:
  void write_makefile(const std::string& directory, const std::string& text) {
    scratch_.write(directory + "/Makefile", replace_all(text, "LINK", "cp /bin/true $@"));
  }
};

TEST_F(VerifyMakefiles, BuildsTheSamplesBehindAMakefileThatCompilesNothing) {
  write_makefile("tree", "help:\n\t@echo make format\n");
  write_sample("tree/good", "");
  write_makefile("tree/more", "help:\n\t@true\n");
  write_sample("tree/more/broken", "#error broken");
  write_makefile("tree/own", "tool:\n\tLINK\n");
  EXPECT_EQ(verify({"tree"}).get_verdicts(), (Verdicts{{"broken", "failed"}, {"good", kNotRun}, {"tool", kNotRun}}));
  EXPECT_EQ(verify({"tree", "--filter", "good"}).get_verdicts(), (Verdicts{{"good", kNotRun}}));
}

TEST_F(VerifyMakefiles, ListsTheSourcesThatTheDefaultGoalDoesNotCompile) {
  write_makefile("app", "app:\n\tLINK\n");
  scratch_.write("app/main.cpp", "#include \"inline.cu\"\nconst char* file = \"runtime.cu\";");
  for (const char* name : {"inline.cu", "runtime.cu", "extra/main.cu", ".venv/a.cu", ".venv/b.cu"}) {
    scratch_.write(fs::path("app") / name);
  }
  const VerifyResult result = verify({"app"});
  EXPECT_EQ(result.get_verdicts(),
            (Verdicts{{".venv", "skipped"}, {"app", kNotRun}, {"app/extra/main.cu", "skipped"}}));
  EXPECT_THAT(result[".venv"].detail, HasSubstr("a.cu, b.cu"));
}

TEST_F(VerifyMakefiles, KeepsDifferentProgramsOfOneNameAndSize) {
  write_makefile("tree",
                 "all: a/app b/app bin/app\na/app b/app:\n\tmkdir $(@D); LINK; echo $@ >>$@\n"
                 "bin/app: a/app\n\tmkdir bin; cp $< $@\n");
  EXPECT_EQ(verify({"tree"}).get_verdicts(), (Verdicts{{"app", kNotRun}, {"app (2)", kNotRun}}));
}

TEST_F(VerifyMakefiles, FailsAProjectThatOverridesAlsoCxx) {
  // Its objects have the signature of another compiler.
  const std::string compiler =
      scratch_
          .write_script("bin/other-g++",
                        "exec gcc -fno-ident -include " +
                            scratch_.write("bin/ident.h", R"(__asm__(".ident \"clang version 9.0.0\"");)").string() +
                            " \"$@\"")
          .string();
  const std::string assignment = "CXX = " + compiler + '\n';
  write_makefile("tree/follows", "follows: main.cpp\n\t$(CXX) $< -o $@\n");
  write_makefile("tree/object", assignment + "object: main.o\n\t@LINK\n");
  write_makefile("tree/silent", assignment + "silent: main.cpp\n\t@$(CXX) $< -o $@\n");
  scratch_.write("tree/cmake/CMakeLists.txt",
                 fmt::format("cmake_minimum_required(VERSION 3.20)\nset(CMAKE_CXX_COMPILER {})\n"
                             "set(CMAKE_CXX_COMPILER_FORCED ON)\nproject(a CXX)\nadd_executable(cmake main.cpp)",
                             compiler));
  for (const fs::path directory : {"follows", "object", "silent", "cmake"})
    scratch_.write("tree" / directory / "main.cpp", "int main() {}");
  const VerifyResult result = verify({"tree", "--also-cxx", "--no-cache"});
  EXPECT_EQ(result["follows"].verdict, TestStatus::not_run_on_gpu);
  for (const char* name : {"object", "silent", "cmake"})
    EXPECT_THAT(result[name].detail, HasSubstr("main.cpp was compiled by clang version 9.0.0")) << name;
  EXPECT_THAT(verify_as_text({"tree/silent", "--no-cache"}), ExitsWithSuccess());
}

TEST_F(VerifyMakefiles, IgnoresTheOptionsOfAnOuterMake) {
  write_makefile("app", "app:\n\tLINK\n\tfalse\n");
  environment_.set("GNUMAKEFLAGS", "-i");
  EXPECT_THAT(verify_as_text({"app"}), ExitsWithCode(1, "at build"));
}

TEST_F(VerifyMakefiles, RebuildsStaleOutputsWithoutRemakingTheMakefile) {
  write_makefile("app", "app: main.c\n\tLINK\nMakefile: Makefile.in\n\tfalse\n");
  const auto now = fs::file_time_type::clock::now();
  fs::last_write_time(scratch_.write("app/Makefile.in"), now - std::chrono::hours(2));
  fs::last_write_time(scratch_.write("app/main.c"), now - std::chrono::hours(2));
  fs::last_write_time(scratch_.write_script("app/app", ""), now + std::chrono::hours(1));
  EXPECT_EQ(verify({"app"}).get_verdicts(), (Verdicts{{"app", kNotRun}}));

  write_makefile("bare", "bare:\n\tLINK\n");
  fs::copy_file("/bin/false", scratch_.path("bare/bare"));
  EXPECT_EQ(verify({"bare"}).get_verdicts(), (Verdicts{{"bare", kNotRun}}));
}

TEST_F(VerifyMakefiles, BuildsSeriallyWhenParallelJobsFail) {
  write_makefile("app", "all: header app\nheader:\n\tsleep 0.3; touch $@\napp:\n\ttest -e header\n\tLINK\n");
  EXPECT_EQ(verify({"app", "--jobs", "2"}).get_verdicts(), (Verdicts{{"app", kNotRun}}));
}

class SlowVerifyEvidence : public RealVerifyTest {
 protected:
  void SetUp() override {
    RealVerifyTest::SetUp();
    scratch_.write("app/main.cu", "__global__ void kernel() {}\nint main() {}");
  }

  [[nodiscard]] VerifyResult verify_app(Strings arguments = {}) const {
    append(arguments, {"--cuda", find_test_toolkit("cuda-12.9"), "--host", "g++-12", "--no-cache", "app"});
    return verify(arguments);
  }
};

TEST_F(SlowVerifyEvidence, ChecksAMakefileThatKeepsNoObject) {
  scratch_.write("app/Makefile", "app: main.cu\n\t@$(NVCC) -arch=sm_80 -ccbin clang++-14 main.cu -o app\n");
  const CompiledObject object = verify_app({"--define", "NVCC=nvcc", "--arch", "90"})["app"].objects.at(0);
  EXPECT_THAT(object.get_signature(), HasSubstr("12.2.0"));
  EXPECT_THAT(object.architectures, ::testing::IsSupersetOf({"sm_80", "sm_90"}));

  const std::string other_nvcc = "NVCC=" + find_test_toolkit("cuda-12.4") + "/bin/nvcc";
  EXPECT_THAT(verify_app({"--define", other_nvcc})["app"].format_summary(),
              HasSubstr("at toolkit check: main.cu was compiled by CUDA 12.4"));
  EXPECT_THAT(verify_app({"--define", "NVCC=NVCC_APPEND_FLAGS=-lineinfo nvcc"})["app"].format_summary(),
              HasSubstr("at host check: app has code by Debian clang version 14"));
}

TEST_F(SlowVerifyEvidence, FailsForACompileErrorThatARecipeIgnores) {
  scratch_.write("app/main.cu", "#error broken");
  scratch_.write("app/Makefile", "app:\n\t-nvcc -c main.cu\n\tcp /bin/true app\n");
  EXPECT_THAT(verify_app().process_result, ExitsWithCode(1, "#error broken"));
}

TEST_F(SlowVerifyEvidence, ChecksTheLibrariesOfAnOldCMakeProjectAndListsItsOtherSources) {
  scratch_.write("app/optional.cu");
  scratch_.write("app/host.cpp", "int main() {}");
  scratch_.write("app/CMakeLists.txt", R"(cmake_minimum_required(VERSION 2.8.12)
project(app CXX)
add_custom_command(OUTPUT kernels.o COMMAND ${NVCC} -c ${CMAKE_SOURCE_DIR}/main.cu -o kernels.o)
add_library(kernels STATIC kernels.o)
set_target_properties(kernels PROPERTIES LINKER_LANGUAGE CXX)
add_executable(tool host.cpp optional.cu)
target_link_libraries(tool kernels))");
  const VerifyResult result = verify_app({"--define", "NVCC=" + find_test_toolkit("cuda-12.4") + "/bin/nvcc"});
  EXPECT_EQ(result.get_verdicts(),
            (Verdicts{{"app/optional.cu", "skipped"}, {"kernels", "failed"}, {"tool", "failed"}}));
  EXPECT_THAT(result["tool"].format_summary(), HasSubstr("at toolkit check: kernels.o was compiled by CUDA 12.4"));
}

TEST_F(SlowVerifyEvidence, ChecksTheArchitectureOfAModuleThatCMakeBuilds) {
  scratch_.write("app/host.cpp", "int main() {}");
  scratch_.write("app/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
project(app CXX)
add_custom_target(module ALL COMMAND nvcc -cubin -arch=sm_80 ${CMAKE_SOURCE_DIR}/main.cu -o main.cubin)
add_executable(tool host.cpp))");
  EXPECT_THAT(verify_app({"--arch", "90"})["tool"].format_summary(),
              HasSubstr("at architecture check: main.cubin was compiled for sm_80, not for --arch 90"));
  EXPECT_EQ(verify_app({"--arch", "86"}).get_verdicts().at("tool"), kNotRun);
}

using VerifyCustomTargets = FakeToolkitVerifyTest;

TEST_F(VerifyCustomTargets, SaysThatOnlyACustomTargetOfCMakeNamesASource) {
  for (const char* name : {"app/custom.cu", "app/unused/my_custom.cu"}) scratch_.write(name);
  scratch_.write("app/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
project(app NONE)
add_custom_target(own ALL COMMAND true ${CMAKE_SOURCE_DIR}/custom.cu -o own))");
  const VerifyResult result = verify({"app"});
  EXPECT_THAT(result["app/custom.cu"].detail, HasSubstr("only a custom command of CMake names it"));
  EXPECT_THAT(result["app/unused/my_custom.cu"].detail, HasSubstr("no target of CMake's default build"));
}

}  // namespace
}  // namespace cudahost::tests
