#include <algorithm>
#include <set>

#include "base/quoting.hpp"
#include "platform/files.hpp"
#include "support/end_to_end.hpp"

namespace cudahost::tests {
namespace {

class SlowLinuxBridge : public LinuxLabTest {
 protected:
  void select_toolchain(const std::string& toolkit, const std::string& host) {
    toolkit_ = find_test_toolkit(toolkit);
    host_ = host.starts_with('/') ? host : find_test_compiler(host);
  }

  [[nodiscard]] ProcessResult run_in_toolchain(const Strings& argv) const {
    Strings arguments{"exec", "--cuda", toolkit_, "--host", host_, "--"};
    append(arguments, argv);
    return run_cudahost(arguments);
  }
  [[nodiscard]] ProcessResult run_in_shell(const std::string& line) const {
    return run_in_toolchain({"sh", "-c", line});
  }
  [[nodiscard]] std::string read_ccbin() const {
    return std::string(trim_whitespace(run_in_toolchain({"printenv", "CUDAHOSTCXX"}).output));
  }

  // The macros that are defined after including the whole standard library, except its internal ones.
  std::set<std::string> list_public_macros(const std::string& compiler) {
    scratch_.write("all.cu", "#include <bits/stdc++.h>\n#include <math.h>\n#include <complex.h>\n");
    const ProcessResult process_result =
        run({compiler, "-std=c++20", "-E", "-dM", "-x", "c++", "-D__CUDACC__", "all.cu"});
    EXPECT_EQ(process_result.status, 0) << process_result.errors;
    std::set<std::string> macros;
    for (const std::string_view line : split_lines(process_result.output)) {
      const auto has_name_prefix = [&](const std::string& prefix) { return line.starts_with("#define " + prefix); };
      const Strings private_prefixes{"__cudahost", "__NV_", "_GLIBCXX_FORMAT_F128", "__CFLOAT", "__f32",
                                     "__f64",      "__f128"};
      if (std::ranges::none_of(private_prefixes, has_name_prefix)) macros.emplace(line);
    }
    return macros;
  }

  std::string toolkit_;
  std::string host_;
};

TEST_F(SlowLinuxBridge, GivesASupportedToolchainNoShim) {
  select_toolchain("cuda-13.5", "gcc-16");
  EXPECT_EQ(read_ccbin(), host_);
}

TEST_F(SlowLinuxBridge, LinksTheOldestToolkitWithTheNewestHostsAndNamesTheRepairs) {
  for (const char* host : {"gcc-16", "clang-23", "icpx"}) {
    select_toolchain("cuda-12.0", host);
    EXPECT_THAT(run_cudahost({"verify", "--cuda", toolkit_, "--host", host_, "--filter", "mixed_sources"}),
                ::testing::AllOf(ExitsWithSuccess("bridged"), ExitsWithSuccess("builtins")));
    EXPECT_THAT(read_ccbin(), ::testing::ContainsRegex("/shims/[^/]*[0-9]\\+unchecked.*\\+builtins"));
  }
}

TEST_F(SlowLinuxBridge, GivesIntelTheSystemsCxxLibraryOnlyBehindAGccWrapperScript) {
  select_toolchain("cuda-13.5", "icpx");
  scratch_.write("vector.cu", "#include <vector>\n");
  environment_.set("CUDAHOST_TRACE", "1");
  put_supported_gcc_on_path();
  EXPECT_THAT(run_in_shell("nvcc -E vector.cu -o vector.ii"),
              ::testing::AllOf(ExitsWithSuccess("icpx"), Not(ExitsWithSuccess("--gcc-toolchain"))));

  for (const char* name : {"gcc", "g++"}) {
    scratch_.write_script(fs::path("site/bin") / name, fmt::format(R"(exec /usr/bin/{}-12 "$@")", name));
  }
  for (const char* directory : {"site/include", "site/lib"}) ensure_directory(scratch_.path(directory));
  environment_.prepend_directories("PATH", {scratch_.path("site/bin")});
  ASSERT_THAT(run({host_, "-E", "-x", "c++", "vector.cu"}), ExitsWithCode(1, "'vector' file not found"));
  EXPECT_THAT(run_in_shell("nvcc -E vector.cu -o vector.ii"), ExitsWithSuccess("icpx --gcc-toolchain=/usr"));
}

TEST_F(SlowLinuxBridge, GivesACMakeProjectIntelForCudaAndAProgramThatRunsAnywhere) {
  select_toolchain("cuda-13.5", "icpx");
  scratch_.write("CMakeLists.txt",
                 "cmake_minimum_required(VERSION 3.25)\nproject(app CXX CUDA)\nadd_executable(app main.cpp root.cu)\n");
  scratch_.write("root.cu", "int root(int x) { return pow(x, 0.34); }\n");
  scratch_.write("main.cpp", "int root(int);\nint main() { return root(27); }\n");
  ASSERT_THAT(run_cudahost(
                  {"exec", "--cuda", toolkit_, "--host", host_, "--", "sh", "-c", "cmake -B b -G Ninja && ninja -C b"}),
              ExitsWithSuccess());
  EXPECT_THAT(run({"b/app"}), ExitsWithCode(3));
}

TEST_F(SlowLinuxBridge, LetsIntelCallItsLibrariesWhenTheUserNamesThem) {
  select_toolchain("cuda-13.5", "icpx");
  scratch_.write("copy.cu", "void copy(char* to, char* from, int size) { memcpy(to, from, size); }\n");
  ASSERT_THAT(
      run({toolkit_ + "/bin/nvcc", "-ccbin", read_ccbin(), "-O2", "-c", "copy.cu", "-Xcompiler", "-static-intel"}),
      ExitsWithSuccess());
  EXPECT_THAT(scratch_.read("copy.o"), HasSubstr("_intel_fast_memcpy"));
}

TEST_F(SlowLinuxBridge, LeavesTheUsersHeadersEveryMacro) {
  for (const char* host : {"gcc-14", "gcc-16", "clang++-19", "clang-23"}) {
    select_toolchain("cuda-12.0", host);
    const auto direct = list_public_macros(host_);
    const auto bridged = list_public_macros(read_ccbin());
    Strings different;
    std::ranges::set_symmetric_difference(direct, bridged, std::back_inserter(different));
    EXPECT_GT(direct.size(), 1000U);
    EXPECT_THAT(different, ::testing::IsEmpty()) << host;
  }
}

TEST_F(SlowLinuxBridge, GivesAStructOneSizeWhateverIsMasked) {
  select_toolchain("cuda-12.0", "gcc-16");
  std::string members;
  for (const char* condition : {"defined(__BFLT16_DIG__)", "defined(__FLT32_DIG__)", "__GNUC_PREREQ(16, 0)", "__AVX2__",
                                "__has_builtin(__is_array)", "__has_builtin(__builtin_fmaxf)", "!defined(_Float32)",
                                "_GLIBCXX_EXPLICIT_THIS_PARAMETER"}) {
    members += fmt::format("#if {}\nchar member{};\n#endif\n", condition, members.size());
  }
  scratch_.write("shared.h", "#include <cmath>\n#include <functional>\nstruct Shared {\n" + members + "};\n");
  scratch_.write("size.cu", "#include \"shared.h\"\nstatic_assert(sizeof(Shared) == 8);\n");
  EXPECT_THAT(run({host_, "-std=c++17", "-mavx2", "-fsyntax-only", "-x", "c++", "size.cu"}), ExitsWithSuccess());
  EXPECT_THAT(run_in_shell("nvcc -std=c++17 -Werror all-warnings -Xcompiler -mavx2,-Wall,-Wextra,-Werror -c size.cu"),
              ExitsWithSuccess());
}

TEST_F(SlowLinuxBridge, NamesAHeaderThatUsesWhatNvccLacks) {
  select_toolchain("cuda-12.0", "gcc-14");
  scratch_.write("wide.h", "#ifdef __FLT32_DIG__\n_Float32 scale(_Float32);\n#endif\n");
  scratch_.write("wide.cu", "#include \"wide.h\"\n");
  EXPECT_THAT(run_in_shell("! nvcc -std=c++17 -c wide.cu"), ExitsWithSuccess("wide.h(2): error"));
}

TEST_F(SlowLinuxBridge, GivesACuFileTheHostsDefaultStandardUnlessTheCommandNamesOne) {
  select_toolchain("cuda-13.2", "gcc-16");
  scratch_.write("default.cu",
                 "#ifndef __STRICT_ANSI__\ntemplate <class> concept Any = true;\n#endif\n"
                 "static_assert(Any<int> && __cplusplus == 202002L);\n");
  EXPECT_THAT(run_in_shell("nvcc -c default.cu"),
              ::testing::AllOf(ExitsWithSuccess(), Not(ExitsWithSuccess("warning"))));

  scratch_.write("options.txt", "-O2\n-std=c++17\n");
  for (const std::string command :
       {"nvcc -std=c++17", "nvcc --std c++17", "nvcc -Xcompiler=-O2,-std=gnu++17", "nvcc -optf options.txt",
        "NVCC_PREPEND_FLAGS=-std=c++17 nvcc", "NVCC_APPEND_FLAGS= nvcc -ccbin /usr/bin/g++-12"}) {
    EXPECT_THAT(run_in_shell(command + " --dryrun -c default.cu"),
                ::testing::AllOf(ExitsWithSuccess("cudafe++ --c++17"), Not(ExitsWithSuccess("warning"))))
        << command;
  }
}

TEST_F(SlowLinuxBridge, MirrorsTheToolkitsRootAroundTheLauncher) {
  select_toolchain("cuda-13.2", "gcc-16");
  const std::string nvcc(trim_whitespace(run_in_shell("echo $CUDACXX").output));
  ASSERT_THAT(nvcc, HasSubstr("+host-standard"));
  EXPECT_TRUE(fs::equivalent(fs::path(nvcc).parent_path().parent_path() / "targets", toolkit_ + "/targets"));
  const ProcessResult nested =
      run_in_toolchain({get_cudahost_path().string(), "exec", "--host", host_, "--", "printenv", "CUDACXX"});
  EXPECT_EQ(trim_whitespace(nested.output), nvcc);
}

TEST_F(SlowLinuxBridge, GivesTheHostsDefaultStandardToABuildThatRunsNvccFromCudaHome) {
  select_toolchain("cuda-13.2", "gcc-16");
  EXPECT_THAT(run_in_shell("$CUDA_HOME/bin/nvcc --dryrun -c any.cu"), ExitsWithSuccess("cudafe++ --c++20"));
}

TEST_F(SlowLinuxBridge, NamesAHeaderThatDependsOnTheDefaultStandardWhereTheLauncherIsBypassed) {
  select_toolchain("cuda-13.2", "gcc-16");
  const std::string nvcc = quote_for_shell(toolkit_ + "/bin/nvcc");
  scratch_.write("id.h", "#if __cplusplus >= 202002L\nusing Id = long;\n#else\nusing Id = int;\n#endif\n");
  scratch_.write("id.cu", "#include \"id.h\"\n");
  EXPECT_THAT(run_in_shell("! " + nvcc + " -c id.cu"), ExitsWithSuccess("id.h reads differently"));
  EXPECT_THAT(run_in_shell(nvcc + " -std=c++17 -E id.cu -o id.ii"), ExitsWithSuccess());
  scratch_.write("id.h", "struct Id { Id() = default; };\nbool is_aggregate() { return __is_aggregate(Id); }\n");
  EXPECT_THAT(run_in_shell("! " + nvcc + " -c id.cu"), ExitsWithSuccess("'is_aggregate()' has another meaning"));

  select_toolchain("cuda-12.0", "clang++-19");
  const std::string old_compile = quote_for_shell(toolkit_ + "/bin/nvcc") + " -isystem library -c old.cu";
  scratch_.write("library/old.h", "char bytes[__cplusplus >= 201703L ? 16 : 8];\n");
  scratch_.write("old.cu", "#include <old.h>\n");
  EXPECT_THAT(run_in_shell("! " + old_compile), ExitsWithSuccess("library/old.h reads differently"));
  scratch_.write("library/old.h", "#ifdef __cplusplus\n#include <cuda/std/utility>\n#include <string>\n#endif\n");
  EXPECT_THAT(run_in_shell(old_compile), ExitsWithSuccess());
}

TEST_F(SlowLinuxBridge, ComparesHeadersWhereTheToolkitLacksTheHostsDefaultStandard) {
  const std::string script = fmt::format("exec {} -std=gnu++23 \"$@\"", quote_for_shell(find_test_compiler("gcc-16")));
  select_toolchain("cuda-13.2", scratch_.write_script("newer/g++", script));
  scratch_.write("empty.cu");
  scratch_.write("cccl.h",
                 "#include <stdint.h>\n#include <cuda/std/utility>\n#if __cplusplus < 201103L\n#error\n#endif\n");
  scratch_.write("size.h", "char bytes[__cplusplus / 100];\n");
  EXPECT_THAT(run_in_shell("nvcc -E -include cccl.h empty.cu -o empty.ii"), ExitsWithSuccess());
  EXPECT_THAT(run_in_shell("! nvcc -ptx -include size.h empty.cu"), ExitsWithSuccess("size.h reads differently"));
}

TEST_F(SlowLinuxBridge, RepairsACompilerAndALibraryFromTheFuture) {
  scratch_.write("future/c++/novelty", R"(#if __has_builtin(__builtin_is_structural)
constexpr bool kNovel = __builtin_is_structural(int);
#else
constexpr bool kNovel = true;
#endif
)");
  const std::string script =
      fmt::format("exec {} -U__GNUC__ -D__GNUC__=21 \"$@\" -isystem {}", quote_for_shell(find_test_compiler("gcc-16")),
                  quote_for_shell(scratch_.path("future/c++").string()));
  select_toolchain("cuda-13.5", scratch_.write_script("future/g++", script));
  scratch_.write("new.cu", "#include <novelty>\n#include <vector>\nstatic_assert(kNovel);\n");
  EXPECT_THAT(run({toolkit_ + "/bin/nvcc", "-ccbin", host_, "-allow-unsupported-compiler", "-c", "new.cu"}),
              ExitsWithCode(2, "__builtin_is_structural"));
  EXPECT_THAT(run_in_shell("nvcc -c new.cu"), ExitsWithSuccess());
  EXPECT_THAT(read_ccbin(), HasSubstr("g++-21.2.0+unchecked+builtins-"));
}

TEST_F(SlowLinuxBridge, StopsAtALibraryConstructThatARepairDoesNotRecognize) {
  scratch_.write("future/c++/novelty", "#ifdef ACTIVE\nstruct Call { constexpr static int operator()(); };\n#endif\n");
  const std::string script = fmt::format("exec {} \"$@\" -isystem {}", quote_for_shell(find_test_compiler("gcc-16")),
                                         quote_for_shell(scratch_.path("future/c++").string()));
  select_toolchain("cuda-12.4", scratch_.write_script("future/g++", script));
  scratch_.write("new.cu", "#include <novelty>\n");
  EXPECT_THAT(run_in_shell("nvcc -E new.cu -o new.ii"), ExitsWithSuccess());
  EXPECT_THAT(
      run_in_shell("! nvcc -E -DACTIVE new.cu -o new.ii"),
      ::testing::AllOf(ExitsWithSuccess("novelty:2:"), ExitsWithSuccess("the repair static-call does not recognize")));
}

TEST_F(SlowLinuxBridge, GetsEachHostItsOwnObjectFromCcache) {
  if (!environment_.find_program("ccache")) GTEST_SKIP() << "ccache is not installed";
  environment_.set("CCACHE_DIR", scratch_.path("ccache").string());
  scratch_.write("kernel.cu", "__global__ void kernel() {}\n");
  for (const auto& [host, signature] : {std::pair("g++-12", "GCC: "), std::pair("clang++-19", "clang version 19"),
                                        std::pair("clang-23", "clang version 23"), std::pair("g++-12", "GCC: ")}) {
    select_toolchain("cuda-13.2", host);
    ASSERT_THAT(run_in_shell("rm -f kernel.o; ccache nvcc -c kernel.cu -o kernel.o"), ExitsWithSuccess());
    EXPECT_TRUE(scratch_.read("kernel.o").contains(signature)) << host;
  }
  EXPECT_THAT(run({"ccache", "--print-stats"}), ExitsWithSuccess("\ndirect_cache_hit\t1\n"));
}

// The line is the one that torch.utils.cpp_extension writes when CC is set.
TEST_F(SlowLinuxBridge, BeatsTheCcbinOfAPyTorchExtension) {
  select_toolchain("cuda-12.4", "clang-23");
  scratch_.write("extension.h", "#include <string>\n");
  scratch_.write("extension.cu", "#include \"extension.h\"\n__global__ void kernel() {}\n");
  ASSERT_THAT(
      run_in_shell("\"$CUDA_HOME/bin/nvcc\" --generate-dependencies-with-compile --dependency-output extension.o.d "
                   "-ccbin " +
                   quote_for_shell(find_test_compiler("g++-12")) +
                   " -D__CUDA_NO_HALF_OPERATORS__ --expt-relaxed-constexpr -gencode=arch=compute_80,code=sm_80 "
                   "--compiler-options '-fPIC' -std=c++17 -c extension.cu -o extension.o"),
      ExitsWithSuccess());
  EXPECT_TRUE(scratch_.read("extension.o").contains("clang version 23"));
  EXPECT_THAT(scratch_.read("extension.o.d"), HasSubstr("extension.h"));
}

TEST_F(SlowLinuxBridge, ProvesAToolchainUnderTheStandardThatADefaultProjectGets) {
  scratch_.write("faulty/chrono",
                 "#if __cplusplus >= 202002L && defined(__CUDACC__)\n#error only under C++20\n#endif\n"
                 "#include_next <chrono>\n");
  const std::string script = fmt::format("exec {} \"$@\" -isystem {}", quote_for_shell(find_test_compiler("gcc-16")),
                                         quote_for_shell(scratch_.path("faulty").string()));
  select_toolchain("cuda-13.2", scratch_.write_script("wrapper/g++", script));
  EXPECT_THAT(run_cudahost({"apply", "--cuda", toolkit_, "--host", host_}), ExitsWithCode(1, "only under C++20"));
}

TEST_F(SlowLinuxBridge, ConfiguresAndBuildsACMakeProjectThatNamesNoStandard) {
  select_toolchain("cuda-13.2", "gcc-16");
  scratch_.write("CMakeLists.txt",
                 "cmake_minimum_required(VERSION 3.25)\nproject(app CUDA)\nadd_library(app app.cu)\n");
  scratch_.write("app.cu", "static_assert(__cplusplus == 202002L);\n__global__ void kernel() {}\n");
  EXPECT_THAT(run_in_shell("cmake -G Ninja -B build -DCMAKE_CUDA_ARCHITECTURES=75"), ExitsWithSuccess());
  EXPECT_THAT(run_in_toolchain({"cmake", "--build", "build"}), ExitsWithSuccess());
  EXPECT_TRUE(scratch_.read("build/libapp.a").contains(") 16."));
}

}  // namespace
}  // namespace cudahost::tests
