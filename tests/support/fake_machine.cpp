#include "support/fake_machine.hpp"

#include "platform/files.hpp"
#include "support/fake_installs.hpp"

namespace cudahost::tests {
namespace {

fs::path get_vs_instance_root(const std::string& vs_instance) {
  return fs::path("Programs/Microsoft Visual Studio") / vs_instance;
}

}  // namespace

FakeMachine::FakeMachine(bool windows)
    : machine_{windows, Environment(), [](const std::string& /*key*/) { return RegistryValues(); }, path()} {
  set("ProgramFiles", path("Programs").string());
  set("PATH", path("usr/bin").string());
}

fs::path FakeMachine::add_toolkit(const std::string& version, int limit) {
  const fs::path root =
      machine_.windows ? "Programs/NVIDIA GPU Computing Toolkit/CUDA/v" + version : "usr/local/cuda-" + version;
  const Version number = Version::find_in(version);
  write_script(root / "bin" / machine_.get_program_name("nvcc"), kFakeNvcc);
  write(root / "include/cuda_runtime_api.h",
        fmt::format("#define CUDART_VERSION {}\n", (number[0] * 1000) + (number[1] * 10)));
  write(root / "include/crt/math_functions.h", number[0] < 13 ? "double sinpi(double x);\n" : "");
  write(root / "include/crt/host_config.h",
        fmt::format("#if !defined(__NV_NO_HOST_COMPILER_CHECK)\n#if __GNUC__ > {0}\n"
                    "#error -- unsupported GNU version! gcc versions later than {0} are not supported!\n#endif\n"
                    "#if defined(_MSC_VER) && (_MSC_VER < 1920 || _MSC_VER >= {0})\n"
                    "#error -- unsupported Microsoft Visual Studio version!\n#endif\n#endif\n",
                    limit));
  if (machine_.environment.get("CUDA_PATH").empty()) set("CUDA_PATH", path(root).string());
  if (machine_.windows) {
    write(root / fmt::format("extras/visual_studio_integration/MSBuildExtensions/CUDA {}.props", version));
    set(fmt::format("CUDA_PATH_V{}_{}", number[0], number[1]), path(root).string());
  }
  return path(root);
}

fs::path FakeMachine::add_msvc(const std::string& version, const std::string& vs_instance) {
  const fs::path root = get_vs_instance_root(vs_instance);
  const fs::path default_file = root / "VC/Auxiliary/Build/Microsoft.VCToolsVersion.default.txt";
  if (!is_file(path(default_file))) write(default_file, version);
  ensure_directory(path(root / "MSBuild/Microsoft/VC/v170/BuildCustomizations"));
  write(root / "VC/Tools/MSVC" / version / "include/yvals_core.h");
  return write_script(root / "VC/Tools/MSVC" / version / "bin/Hostx64/x64/cl.exe", "");
}

void FakeMachine::add_msbuild_integration(const std::string& cuda, const std::string& vs_instance) {
  write(get_vs_instance_root(vs_instance) /
        fmt::format("MSBuild/Microsoft/VC/v170/BuildCustomizations/CUDA {}.props", cuda));
}

fs::path FakeMachine::add_gcc(int major, int glibc_minor) {
  return write_script(is_file(path("usr/bin/g++")) ? fmt::format("usr/bin/g++-{}", major) : "usr/bin/g++",
                      fmt::format("printf '#define %s\\n' '__GNUC__ {0}' '__GNUC_MINOR__ 2' '__linux__ 1' "
                                  "'_GLIBCXX_RELEASE {0}' '__GLIBC__ 2' '__GLIBC_MINOR__ {1}'",
                                  major, glibc_minor));
}

}  // namespace cudahost::tests
