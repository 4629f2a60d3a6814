// Compares the default toolchain and doctor's verdict with the behaviour of plain nvcc.
#include "base/json.hpp"
#include "base/quoting.hpp"
#include "binary/object_producer.hpp"
#include "support/end_to_end.hpp"

namespace cudahost::tests {
namespace {

class SlowDefaultToolchain : public LinuxLabTest {
 protected:
  SlowDefaultToolchain() {
    scratch_.write("empty.cu");
    environment_.prepend_directories("PATH", {scratch_.path("site/bin")});
  }

  // In `script`, $real is the nvcc of the lab's `toolkit`.
  void install_nvcc_wrapper(const std::string& toolkit, const std::string& script) {
    scratch_.write_script(
        "site/bin/nvcc", fmt::format("real={}\n{}", quote_for_shell(find_test_toolkit(toolkit) + "/bin/nvcc"), script));
  }

  void install_compiler_wrapper(const fs::path& link, const std::string& compiler_name) {
    scratch_.write_script(link, fmt::format(R"(exec {} "$@")", quote_for_shell(find_test_compiler(compiler_name))));
  }

  void expect_default_toolchain(const std::string& cuda, const std::string& host_prefix) {
    const Json toolchain = Json::parse(run_cudahost({"list", "--json"}).output).at("default");
    ASSERT_FALSE(toolchain.at("host").is_null()) << toolchain;
    EXPECT_EQ(toolchain.at("toolkit").at("version"), cuda);
    EXPECT_THAT(toolchain.at("host").at("name").get<std::string>(), ::testing::StartsWith(host_prefix));
    EXPECT_THAT(run_cudahost({"doctor"}), ExitsWithSuccess(fmt::format("CUDA {} with {}", cuda, host_prefix)));

    ASSERT_THAT(run({"nvcc", "-c", "empty.cu", "-o", "plain.o"}), ExitsWithSuccess());
    ASSERT_THAT(run_cudahost({"exec", "--", "nvcc", "-c", "empty.cu", "-o", "exec.o"}), ExitsWithSuccess());
    EXPECT_EQ(read_object_producer(scratch_.path("exec.o")).value().signature,
              read_object_producer(scratch_.path("plain.o")).value().signature);
  }
};

TEST_F(SlowDefaultToolchain, FollowsAWrapperThatSetsAVariable) {
  install_compiler_wrapper("site/bin/gcc", "gcc-16");
  install_compiler_wrapper("site/bin/g++", "gcc-16");
  install_nvcc_wrapper("cuda-12.9", R"(NVCC_CCBIN=/usr/bin/g++-12 exec "$real" "$@")");
  expect_default_toolchain("12.9", "g++@12.");
}

TEST_F(SlowDefaultToolchain, FollowsAWrapperWhoseOptionBeatsAVariable) {
  environment_.set("NVCC_PREPEND_FLAGS", "-ccbin=" + find_test_compiler("gcc-16"));
  install_nvcc_wrapper("cuda-12.4", R"(exec "$real" -ccbin clang++-14 "$@")");
  expect_default_toolchain("12.4", "clang++@14.");
}

TEST_F(SlowDefaultToolchain, FollowsAWrapperThatChangesPathAndLinksWithTheCxxDriver) {
  scratch_.write_script("my compilers/gcc", R"(exec /usr/bin/gcc-12 "$@")");
  install_compiler_wrapper("my compilers/g++", "gcc-16");
  install_nvcc_wrapper("cuda-12.0", fmt::format(R"(PATH='{}':$PATH exec "$real" "$@")", scratch_.path("my compilers")));
  // CUDA 12.0 ignores this variable.
  environment_.set("NVCC_CCBIN", find_test_compiler("gcc-16"));
  expect_default_toolchain("12.0", "g++@12.");
  EXPECT_THAT(run_cudahost({"verify", "--filter", "mixed_sources"}), ExitsWithSuccess("mixed_sources"));
}

TEST_F(SlowDefaultToolchain, EachCommandRunsTheWrapperOnce) {
  install_nvcc_wrapper("cuda-12.9", R"(echo call >>calls; NVCC_CCBIN=/usr/bin/g++-12 exec "$real" "$@")");
  for (const char* name : {"list", "doctor"}) {
    scratch_.write("calls");
    EXPECT_THAT(run_cudahost({name}), ExitsWithSuccess("CUDA 12.9 with g++@12."));
    EXPECT_EQ(scratch_.read("calls"), "call\n") << name;
  }
}

TEST_F(SlowDefaultToolchain, AWrapperThatRunsCudahostDoesNotRecurse) {
  // The depth limit ends the recursion if cudahost does not.
  install_nvcc_wrapper("local/cuda", fmt::format(R"sh(export DEPTH=$((DEPTH + 1))
[ $DEPTH -le 3 ] || {{ : >too-deep; exit 1; }}
exec {} exec --host clang++-14 -- "$real" "$@")sh",
                                                 quote_for_shell(program_)));
  expect_default_toolchain("13.0", "clang++@14.");
  EXPECT_FALSE(fs::exists(scratch_.path("too-deep")));
}

TEST_F(SlowDefaultToolchain, DoctorFailsWhenTheWrapperNamesARefusedOrMissingHost) {
  install_nvcc_wrapper("cuda-12.9", R"(NVCC_CCBIN=$SITE_HOST exec "$real" "$@")");
  for (const auto& [host, code] :
       {std::pair{find_test_compiler("gcc-16"), "[gcc-too-new]"}, {"/absent/g++", "[host-missing]"}}) {
    environment_.set("SITE_HOST", host);
    EXPECT_THAT(run({"nvcc", "-c", "empty.cu"}), Not(ExitsWithSuccess()));
    EXPECT_THAT(run_cudahost({"doctor"}), ::testing::AllOf(ExitsWithCode(1, code), ExitsWithCode(1, "cuda 12.9")));
  }
}

TEST_F(SlowDefaultToolchain, ExecAcceptsACMakeDirectoryThatPlainNvccConfigured) {
  install_nvcc_wrapper("cuda-13.2", R"(NVCC_CCBIN=/usr/bin/g++-12 exec "$real" "$@")");
  scratch_.write("CMakeLists.txt",
                 "cmake_minimum_required(VERSION 3.25)\nproject(k CUDA)\nadd_library(k OBJECT empty.cu)\n");
  ASSERT_THAT(run({"cmake", "-G", "Ninja", "-B", "b"}), ExitsWithSuccess());
  EXPECT_THAT(run_cudahost({"doctor", "b"}), ExitsWithSuccess("CUDA 13.2 with g++@12."));
  EXPECT_THAT(run_cudahost({"exec", "--", "ninja", "-C", "b"}), ExitsWithSuccess());
  EXPECT_THAT(run_cudahost({"exec", "--host", find_test_compiler("gcc-14"), "--", "ninja", "-C", "b"}),
              ExitsWithCode(2, "cmake --fresh"));
}

}  // namespace
}  // namespace cudahost::tests
