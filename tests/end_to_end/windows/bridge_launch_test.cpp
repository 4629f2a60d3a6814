#include <algorithm>

#include "platform/files.hpp"
#include "support/windows_bridge.hpp"

namespace cudahost::tests {
namespace {

struct LaunchCase {
  std::string sample;
  Strings flags;
};

// The names of what has internal linkage hold a number that nvcc draws anew for each build, as in "_main_cu_1a2b3c4d".
std::string without_module_numbers(std::string text) {
  for (size_t position = text.find("_cu_"); position != std::string::npos; position = text.find("_cu_", position + 1)) {
    const std::string number = text.substr(position + 4, 8);
    if (number.find_first_not_of("0123456789abcdef") == std::string::npos) text.replace(position + 4, 8, "00000000");
  }
  return text;
}

// NOLINTNEXTLINE(misc-multiple-inheritance): GoogleTest's way to give a fixture parameters
class SlowWindowsLaunch : public BridgeTest, public ::testing::WithParamInterface<LaunchCase> {
 protected:
  void edit(const fs::path& file, std::string_view from, std::string_view to) {
    ASSERT_THAT(scratch_.read(file), HasSubstr(from));
    scratch_.write(file, replace_all(scratch_.read(file), from, to));
  }

  std::string record(const std::string& host) {
    choose(host);
    Strings arguments{"-std=c++17", "-O2",          "-arch=compute_75",     "--no-compress",
                      "-o",         "recorded.exe", "recording_runtime.obj"};
    append(arguments, GetParam().flags);
    for (const fs::path& file : list_directory(scratch_.path("samples") / GetParam().sample)) {
      if (file.extension() == ".cu" || file.extension() == ".cpp") arguments.push_back(to_windows_path(file));
    }
    EXPECT_THAT(nvcc(arguments), ExitsWithSuccess()) << host;
    const ProcessResult process_result = run({to_windows_path("recorded.exe")});
    EXPECT_THAT(process_result, ExitsWithSuccess("device half: passed")) << host;
    fs::remove(scratch_.path("recorded.exe"));
    return without_module_numbers(process_result.errors);
  }
};

TEST_P(SlowWindowsLaunch, RegistersAndLaunchesWhatMsvcDoes) {
  fs::copy(get_repository_root() / "samples", scratch_.path("samples"), fs::copy_options::recursive);
  // No kernel runs, so the checks of their results must let the program go on to its next launch.
  edit("samples/common/sample.h", "if (holds) return;", "return;");
  edit("samples/common/sample.h", "if (actual >= expected - tolerance && actual <= expected + tolerance)", "");
  edit("samples/mixed_sources/main.cpp", "std::exit(sample::kExitFailed);", "");
  // This header differs between the hosts on purpose.
  edit("samples/mixed_sources/boundary.h", "#ifdef __clang__", "#if 0");

  choose("msvc");
  ASSERT_THAT(nvcc({"-c", "recording_runtime.cc"}), ExitsWithSuccess());
  const std::string expected = record("msvc");
  for (const char* part : {".entry", "\nkernel ", "\nlaunch ", "\nargument "}) ASSERT_THAT(expected, HasSubstr(part));
  for (const std::string& host : select_cases<std::string>({"clang-cl@19", "clang-cl@22"}, {"clang-cl@22"})) {
    const std::string recorded = record(host);
    const auto position = static_cast<size_t>(std::ranges::mismatch(recorded, expected).in1 - recorded.begin());
    const size_t from = position - std::min<size_t>(position, 300);
    EXPECT_EQ(recorded.substr(from, 600), expected.substr(from, 600)) << host << " differs at byte " << position;
  }
}

// driver_api does not use the runtime.
INSTANTIATE_TEST_SUITE_P(Slow, SlowWindowsLaunch,
                         ::testing::ValuesIn(select_cases<LaunchCase>({{"bicubic_texture"},
                                                                       {"half_precision"},
                                                                       {"mixed_sources"},
                                                                       {"separate_compilation", {"-rdc=true"}},
                                                                       {"standard_library"},
                                                                       {"struct_layout"},
                                                                       {"templates_lambdas", {"--extended-lambda"}},
                                                                       {"thrust"},
                                                                       {"vector_add"}},
                                                                      {{"struct_layout"}})),
                         [](const auto& each) { return each.param.sample; });

}  // namespace
}  // namespace cudahost::tests
