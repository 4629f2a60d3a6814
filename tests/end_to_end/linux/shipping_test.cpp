// The product as users get it: packages and the CMake module.
#include "binary/object_producer.hpp"
#include "platform/files.hpp"
#include "support/end_to_end.hpp"

namespace cudahost::tests {
namespace {

class Shipping : public EndToEndTest {
 protected:
  // Returns the one package that CPack made.
  [[nodiscard]] fs::path build_package(const std::string& generator) const {
    const fs::path config = get_cudahost_path().parent_path().parent_path() / "CPackConfig.cmake";
    EXPECT_THAT(run({"cpack", "--config", config.string(), "-G", generator, "-B", scratch_.path("made").string()}),
                ExitsWithSuccess());
    return glob_paths(scratch_.path("made"), "cudahost*").at(0);
  }

  void expect_verify_succeeds(const fs::path& program) const {
    EXPECT_THAT(run({program.string(), "--version"}).output,
                ::testing::MatchesRegex("cudahost [0-9]+\\.[0-9]+\\.[0-9]+\n"));
    EXPECT_THAT(run({program.string(), "verify", "--filter", "vector_add"}), ExitsWithSuccess("vector_add"));
  }

  void expect_module_works(const std::string& import_commands, const std::string& option) {
    scratch_.write("app/CMakeLists.txt", "cmake_minimum_required(VERSION 3.25)\n" + import_commands + R"(
cudahost_use(HOST ${REQUESTED_HOST})
project(app CUDA)
add_library(app OBJECT main.cu)
enable_testing()
cudahost_add_test(toolchain main.cu))");
    scratch_.write("app/main.cu", "int main() {}\n");
    ASSERT_THAT(run({"cmake", "-S", "app", "-B", "build", "-G", "Ninja", "-DREQUESTED_HOST=clang++", option}),
                ExitsWithSuccess("with clang++@"));
    ASSERT_THAT(run_cudahost({"exec", "--host", "g++", "--", "sh", "-c", "ninja -C build"}), ExitsWithSuccess());
    EXPECT_EQ(read_object_producer(scratch_.path("build/CMakeFiles/app.dir/main.cu.o")).value().kind, HostKind::clang);
    EXPECT_THAT(run({"ctest", "--test-dir", "build", "-V"}), ExitsWithSuccess("clang version"));
    EXPECT_THAT(run({"cmake", "build", "-DREQUESTED_HOST=g++"}), ExitsWithCode(1, "--fresh"));
  }
};

TEST_F(Shipping, TheDebianPackageWorksAndBringsTheCMakeModule) {
  ASSERT_THAT(run({"dpkg-deb", "--extract", build_package("DEB").string(), "r\u00e9seau root"}), ExitsWithSuccess());
  expect_verify_succeeds(scratch_.path("r\u00e9seau root/usr/bin/cudahost"));
  expect_module_works("find_package(cudahost 0.1 REQUIRED)",
                      "-DCMAKE_PREFIX_PATH=" + scratch_.path("r\u00e9seau root/usr").string());
}

TEST_F(Shipping, TheArchivesExecutableWorksAlone) {
  ASSERT_THAT(
      run({"tar", "-xf", build_package("TGZ").string(), "--strip-components=2", "--wildcards", "*/bin/cudahost"}),
      ExitsWithSuccess());
  expect_verify_succeeds(scratch_.path("cudahost"));
}

TEST_F(Shipping, TheExecutableNeedsNoRuntimeLibraryOfItsCompiler) {
  const ProcessResult dynamic_section = run({"readelf", "--dynamic", program_});
  ASSERT_THAT(dynamic_section, ExitsWithSuccess("[libc.so.6]"));
  for (const char* part : {"libstdc++", "libgcc_s", "RPATH", "RUNPATH"}) {
    EXPECT_THAT(dynamic_section.output, Not(HasSubstr(part)));
  }
}

TEST_F(Shipping, FetchContentBringsTheModuleToTheDistributionsCMake) {
  // That CMake is older than the one that builds cudahost.
  for (const char* name : {"cmake", "ctest"}) {
    scratch_.write_script(fs::path("distribution") / name, fmt::format(R"(exec /usr/bin/{} "$@")", name));
  }
  environment_.prepend_directories("PATH", {scratch_.path("distribution")});
  ensure_directory(scratch_.path("origin"));
  for (const char* part : {"CMakeLists.txt", "cmake"})
    fs::copy(get_repository_root() / part, scratch_.path("origin") / part);
  ASSERT_THAT(
      run({"sh", "-ec", "git init -qb main; git add .; git -c user.name=test -c user.email=test commit -qm test"},
          "origin"),
      ExitsWithSuccess());
  expect_module_works(
      fmt::format("include(FetchContent)\nFetchContent_Declare(cudahost GIT_REPOSITORY file://{} GIT_TAG main)\n"
                  "FetchContent_MakeAvailable(cudahost)",
                  scratch_.path("origin")),
      "-DCUDAHOST_PROGRAM=" + program_);
}

using LinuxLabShipping = LinuxLabTest;

TEST_F(LinuxLabShipping, TheModuleLinksWithAToolkitFromWheels) {
  scratch_.write("main.cu",
                 "int main() { int version = 0; cudaRuntimeGetVersion(&version); return version / 10 % 100; }\n");
  scratch_.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
include(${MODULE})
cudahost_use(HOST clang++ CUDA ${REQUESTED_HOST})
project(app CUDA)
add_executable(app main.cu)
add_executable(separable main.cu)
set_property(TARGET separable PROPERTY CUDA_SEPARABLE_COMPILATION ON))");
  ASSERT_THAT(run({"cmake", "-B", "b", "-G", "Ninja",
                   "-DMODULE=" + (get_repository_root() / "cmake/cudahost-config.cmake").string(),
                   "-DCUDAHOST_PROGRAM=" + program_, "-DREQUESTED_HOST=" + make_wheels_with_wrong_library_path()}),
              ExitsWithSuccess());
  ASSERT_THAT(run({"ninja", "-C", "b"}), ExitsWithSuccess());
  for (const char* program : {"b/app", "b/separable"}) EXPECT_THAT(run({program}), ExitsWithCode(5)) << program;
}

TEST_F(LinuxLabShipping, AnAppliedShimOutlivesTheExecutable) {
  fs::copy(program_, scratch_.path("copy"));
  scratch_.write("empty.cu");
  ASSERT_THAT(run({"./copy", "apply", "--no-verify", "--host", find_test_compiler("icpx")}), ExitsWithSuccess());
  fs::remove(scratch_.path("copy"));
  ASSERT_THAT(run({"sh", "-ec", ". ~/.profile; nvcc -c empty.cu"}), ExitsWithSuccess());
  EXPECT_EQ(read_object_producer(scratch_.path("empty.o")).value().kind, HostKind::icpx);
  EXPECT_THAT(run_cudahost({"status"}), ExitsWithSuccess("nothing has changed"));
}

}  // namespace
}  // namespace cudahost::tests
