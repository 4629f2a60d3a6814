#include "base/json.hpp"
#include "platform/files.hpp"
#include "support/end_to_end.hpp"

namespace cudahost::tests {
namespace {

class LinuxOpenCl : public EndToEndTest {
 protected:
  void SetUp() override {
    if (!environment_.find_program("clinfo")) GTEST_SKIP() << "clinfo is not installed";
    environment_.set("POCL_MEMORY_LIMIT", "1");
  }

  static std::string get_kernel_sample_path() {
    return (get_repository_root() / "samples/opencl_kernel/main.cpp").string();
  }
};

// The value on the first of clinfo's lines that names the property.
std::string find_clinfo_value(const std::string& listing, const std::string& property) {
  return std::string(trim_whitespace(extract_between(listing, " " + property + " ", "\n")));
}

TEST_F(LinuxOpenCl, TheListingAgreesWithClinfo) {
  const ProcessResult process_result = run_cudahost({"opencl", "--json"});
  ASSERT_THAT(process_result, ExitsWithSuccess());
  const Json platform = Json::parse(process_result.output).at("platforms").at(0);
  const Json& device = platform.at("devices").at(0);
  const std::string original_text = run({"clinfo", "--raw"}).output;

  for (const auto& [key, property] : std::map<std::string, std::string>{{"profile", "PROFILE"},
                                                                        {"version", "VERSION"},
                                                                        {"name", "NAME"},
                                                                        {"vendor", "VENDOR"},
                                                                        {"extensions", "EXTENSIONS"}}) {
    EXPECT_EQ(platform.at(key), find_clinfo_value(original_text, "CL_PLATFORM_" + property));
  }
  for (const auto& [key, property] : std::map<std::string, std::string>{{"vendor_id", "VENDOR_ID"},
                                                                        {"compute_units", "MAX_COMPUTE_UNITS"},
                                                                        {"work_group_size", "MAX_WORK_GROUP_SIZE"},
                                                                        {"global_memory", "GLOBAL_MEM_SIZE"},
                                                                        {"local_memory", "LOCAL_MEM_SIZE"}}) {
    EXPECT_EQ(device.at(key), std::stoull(find_clinfo_value(original_text, "CL_DEVICE_" + property), nullptr, 0))
        << key;
  }
  EXPECT_EQ(device.at("name"), find_clinfo_value(original_text, "CL_DEVICE_NAME"));
  EXPECT_EQ("CL_DEVICE_TYPE_" + device.at("type").get<std::string>(),
            find_clinfo_value(original_text, "CL_DEVICE_TYPE"));
  EXPECT_EQ(device.at("work_item_sizes").dump(),
            "[" + replace_all(find_clinfo_value(original_text, "CL_DEVICE_MAX_WORK_ITEM_SIZES"), " ", ",") + "]");
}

TEST_F(LinuxOpenCl, ALoaderWithNoDriverFailsAtThatLink) {
  environment_.set("OCL_ICD_VENDORS", scratch_.write("vendors/readme").parent_path().string());
  const ProcessResult process_result = run_cudahost({"opencl"});
  EXPECT_THAT(process_result, ExitsWithCode(1, "registered driver  FAILS"));
  EXPECT_THAT(process_result.output, ::testing::ContainsRegex("loader +ok"));
}

TEST_F(LinuxOpenCl, ABundleLeavesTheLoaderToTheMachineThatRunsIt) {
  ASSERT_THAT(run_cudahost({"verify", "--filter", "opencl_kernel", "--bundle", "bundle"}), ExitsWithSuccess());
  EXPECT_THAT(glob_paths(scratch_.path(), "bundle/lib/libOpenCL*"), ::testing::IsEmpty());
  EXPECT_THAT(run_cudahost({"verify", "bundle"}), ExitsWithSuccess("1 passed"));
}

TEST_F(LinuxOpenCl, ExecServesCMakesFindOpenCl) {
  scratch_.write("CMakeLists.txt", fmt::format(R"(cmake_minimum_required(VERSION 3.25)
project(app CXX)
find_package(OpenCL REQUIRED)
add_executable(app "{}")
target_link_libraries(app OpenCL::OpenCL))",
                                               get_kernel_sample_path()));
  ASSERT_THAT(run_cudahost({"exec", "--opencl", "--", "cmake", "-G", "Ninja", "-B", "build"}),
              ExitsWithSuccess("Found OpenCL: " + scratch_.path().string()));
  ASSERT_THAT(run({"cmake", "--build", "build"}), ExitsWithSuccess());
  EXPECT_THAT(run({"build/app"}), ExitsWithSuccess("the kernel passed"));
}

TEST_F(LinuxOpenCl, ANewShellUsesTheCopyAndKeepsItsHostCompiler) {
  ASSERT_THAT(run_cudahost({"apply", "--opencl", "--copy-to", "my OpenCL"}), ExitsWithSuccess());
  const ProcessResult build =
      run({"sh", "-ec", R"(. ~/.profile; echo "host=$CUDAHOSTCXX."; g++ -H "$0" -lOpenCL)", get_kernel_sample_path()});
  EXPECT_THAT(build, ExitsWithSuccess("my OpenCL/include/CL/cl.h"));
  EXPECT_THAT(build, ExitsWithSuccess("host=."));
  ASSERT_THAT(run_cudahost({"rollback"}), ExitsWithSuccess());
  EXPECT_FALSE(directory_exists(scratch_.path("my OpenCL")));
}

}  // namespace
}  // namespace cudahost::tests
