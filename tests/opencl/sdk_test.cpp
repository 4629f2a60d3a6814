#include "opencl/sdk.hpp"

#include "opencl/chain.hpp"
#include "support/fake_installs.hpp"

namespace cudahost::tests {
namespace {

using namespace std::string_literals;

std::string import_library(const std::string& machine) {
  const auto member = [](const std::string& name, const std::string& bytes) {
    return fmt::format("{:48}{:<10}`\n{}{}", name, bytes.size(), bytes, bytes.size() % 2 == 0 ? "" : "\n");
  };
  // The index starts as a 64-bit object would.
  return "!<arch>\n" + member("/", "\x64\x86 index.") + member("//", "odd") +
         member("OpenCL.dll/", "\0\0\xFF\xFF\0\0"s + machine);
}

Machine make_empty_windows_machine() {
  return {true, {}, [](const std::string&) { return RegistryValues(); }};
}

TEST(OpenClSdks, TakeTheTargetFromTheLibraryAndNotItsDirectory) {
  TestDirectory scratch;
  const fs::path x64_library = scratch.write("lib/Win32/opencl.lib", import_library("\x64\x86"));
  const fs::path x86_library = scratch.write("lib/x64/OpenCL.lib", import_library("\x4C\x01"));
  const OpenClSdk sdk = read_opencl_sdk(make_empty_windows_machine(), scratch.path());
  EXPECT_EQ(sdk.library, x64_library);
  EXPECT_EQ(sdk.x86_library, x86_library);
  EXPECT_THAT(describe_missing_part(sdk, make_empty_windows_machine()), HasSubstr("CL/cl.h"));
}

TEST(OpenClSdks, AreFoundForEachVendorAndMerged) {
  TestDirectory scratch;
  Machine machine = make_empty_windows_machine();
  for (const char* variable : {"OpenCL_ROOT", "INTELOCLSDKROOT", "OCL_ROOT"}) {
    scratch.write(fs::path(variable) / "include/CL/cl.h");
    scratch.write(fs::path(variable) / "lib/OpenCL.lib", import_library("\x64\x86"));
    machine.environment.set(variable, scratch.path(variable).string());
  }
  const fs::path x86_library = scratch.write("OCL_ROOT/lib/x86/opencl.lib", import_library("\x4C\x01"));
  Inventory inventory(machine);
  Strings sources;
  for (const OpenClSdk& sdk : find_opencl_sdks(inventory)) sources.push_back(sdk.discovery_source);
  EXPECT_EQ(sources, (Strings{"Khronos' SDK", "Intel's SDK", "AMD's SDK"}));
  EXPECT_EQ(select_opencl_sdk(inventory).include, scratch.path("OpenCL_ROOT/include"));
  EXPECT_EQ(select_opencl_sdk(inventory).x86_library, x86_library);
}

TEST(OpenClChain, NamesTheFileThatRegistersNvidiasDriver) {
  const Machine container{false, {}};
  const auto chain =
      check_opencl_chain(container, {"include", "libOpenCL.so"}, {.has_loader = true, .has_nvidia_driver = true});
  const auto failed_link = std::ranges::find(chain, false, &OpenClLink::is_satisfied);
  ASSERT_NE(failed_link, chain.end());
  EXPECT_EQ(failed_link->name, "registered driver");
  EXPECT_THAT(failed_link->detail, HasSubstr("nvidia.icd, holding the line libnvidia-opencl.so.1"));
}

}  // namespace
}  // namespace cudahost::tests
