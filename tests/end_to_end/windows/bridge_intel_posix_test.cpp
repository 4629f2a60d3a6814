#include <thread>

#include "base/quoting.hpp"
#include "base/version.hpp"
#include "binary/object_producer.hpp"
#include "platform/files.hpp"
#include "support/windows_bridge.hpp"

namespace cudahost::tests {
namespace {

// Intel's icx-cl for Linux compiles for Windows too. bridge/relay.cc lets the shim call it.
class SlowWindowsIntel : public BridgeTest {
 protected:
  void SetUp() override {
    BridgeTest::SetUp();
    const fs::path lab = get_directory_variable("CUDAHOST_TEST_LINUX_LAB");
    if (IsSkipped() || lab.empty()) GTEST_SKIP() << "this needs a Wine prefix, and icx-cl in CUDAHOST_TEST_LINUX_LAB";
    compiler_ = glob_paths(lab, "intel*/bin/icx-cl").at(0);
    ensure_directory(scratch_.path("intel/bin"));
    for (const char* part : {"lib", "opt"}) {
      fs::create_directory_symlink(compiler_.parent_path().parent_path() / part, scratch_.path("intel") / part);
    }
    server_ = std::jthread([this](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        if (is_file(scratch_.path("intel/bin/request"))) answer();
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
      }
    });
  }

 private:
  static std::string for_linux(const std::string& word) {
    const size_t position = word.find("C:");
    if (position == std::string::npos) return word == "NUL" ? "/dev/null" : word;
    return word.substr(0, position) + to_native_path(word.substr(position)).string();
  }

  void answer() {
    const std::string request = scratch_.read("intel/bin/request");
    fs::remove(scratch_.path("intel/bin/request"));
    const auto parts = split_lines(request);
    Strings arguments = split_windows_arguments(parts.at(3));
    arguments.erase(arguments.begin());
    if (!arguments.empty() && arguments[0].starts_with('@')) {
      arguments = split_windows_arguments(read_file(for_linux(arguments[0].substr(1))));
    }
    // On Windows it would read this from cl.exe.
    const Version msvc = Version::find_in(parts[2].substr(parts[2].rfind('\\') + 1));
    Command command{compiler_, {fmt::format("-fms-compatibility-version=19.{}", msvc.empty() ? 99 : msvc[1])}};
    command.directory = to_native_path(std::string(parts[0]));
    for (const std::string_view directory : split(parts[1], ";")) {
      if (directory != "none") command.arguments.push_back("-imsvc" + for_linux(std::string(directory)));
    }
    const std::string drive = to_native_path("C:\\").string();
    fs::path preprocessed;
    for (const std::string& given : arguments) {
      const std::string& word = command.arguments.emplace_back(for_linux(given));
      if (word.starts_with("-Fi")) preprocessed = word.substr(3);
      if (word.ends_with(".cudafe1.cpp"))
        write_file(word, replace_all(read_file(word), "include \"C:", "include \"" + drive));
    }
    const ProcessResult process_result = capture_output(command);
    if (is_file(preprocessed)) write_file(preprocessed, replace_all(read_file(preprocessed), '"' + drive, "\"C:/"));
    const fs::path reply = scratch_.path("intel/bin/reply");
    replace_file(reply, static_cast<char>(process_result.status) + process_result.output,
                 scratch_.path("intel/bin/replying"));
  }

  fs::path compiler_;
  std::jthread server_;
};

TEST_F(SlowWindowsIntel, PreprocessesAndCompilesAProgramThatRuns) {
  choose("msvc");
  ASSERT_THAT(nvcc({"relay.cc", "-cudart", "none", "-o", "intel/bin/icx-cl.exe"}), ExitsWithSuccess());
  scratch_.write("vectors.cu", R"(#include <immintrin.h>
__global__ void kernel() {}
int Three() { return _mm_cvtss_si32(_mm_add_ps(_mm_set1_ps(1), _mm_set1_ps(2))); }
static const int three = Three() == 3 ? 3 : (exit(3), 0);
)");

  choose(to_windows_path("intel/bin/icx-cl.exe"));
  EXPECT_THAT(run_cudahost({"env", "--shell", "cmd", "--host", to_windows_path("intel/bin/icx-cl.exe")}),
              ExitsWithSuccess(to_windows_path("intel/lib") + ';'));
  Strings link{"-rdc=true", "-o", "program.exe"};
  for (const std::string source : {"agreement.cu", "agreement_main.cc", "vectors.cu"}) {
    const std::string& object = link.emplace_back(source + ".obj");
    // Intel's libraries for Windows are not part of its Linux release.
    ASSERT_THAT(
        nvcc({"-dc", source, "-std=c++17", "-Xcompiler", "/W4,/WX,/Z7,/QxCORE-AVX2,/Qno-intel-lib", "-o", object}),
        ExitsWithSuccess());
    EXPECT_EQ(read_object_producer(scratch_.path(object)).value_or(ObjectProducer{}).kind, HostKind::icx_cl);
  }
  drop_repair("intel-mask");
  EXPECT_THAT(nvcc({"-c", "vectors.cu"}), ExitsWithCode(1, "unsupported Intel ICX compiler"));

  choose("msvc");
  ASSERT_THAT(nvcc(link), ExitsWithSuccess());
  EXPECT_THAT(run({to_windows_path("program.exe")}), ExitsWithSuccess(", Intel, AVX2"));
}

}  // namespace
}  // namespace cudahost::tests
