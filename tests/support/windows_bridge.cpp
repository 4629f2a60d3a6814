#include "support/windows_bridge.hpp"

#include <algorithm>

#include "platform/files.hpp"
#include "shim/msvc/repairs.hpp"
#include "shim/shim.hpp"

namespace cudahost::tests {

void BridgeTest::SetUp() {
  WindowsTest::SetUp();
  if (IsSkipped()) return;
  fs::copy(get_repository_root() / "tests/end_to_end/windows/bridge", scratch_.path());
}

void BridgeTest::choose(const std::string& host, const std::string& cuda) {
  const ProcessResult settings = run_cudahost({"env", "--shell", "cmd", "--host", host, "--cuda", cuda});
  if (settings.status != 0) throw_input_error("{}", settings.errors);
  nvcc_ = extract_between(settings.output, "\"CUDACXX=", "\"");
  ccbin_ = extract_between(settings.output, "\"CUDAHOSTCXX=", "\"");
}

void BridgeTest::drop_repair(std::string_view name) {
  // The start of the shim's path holds short names, which only Windows programs can follow.
  const fs::path compiler = scratch_.path("Jos\u00e9/home" + ccbin_.substr(ccbin_.rfind("/shims/")));
  const fs::path shim = compiler.string().substr(0, compiler.generic_string().rfind("/VC/"));
  const fs::path settings = compiler.parent_path() / kShimSettingsFile;
  write_file(settings, replace_all(read_file(settings), fmt::format("\"{}\"", name), "\"\""));
  const auto repair = std::ranges::find(get_cl_repairs(), name, &ClRepair::name);
  if (repair == get_cl_repairs().end()) throw_input_error("there is no repair {}", name);
  for (const FrontHeader& header : repair->headers) fs::remove(shim / "headers" / header.name);
}

ProcessResult BridgeTest::nvcc(const Strings& arguments) const {
  Strings argv{nvcc_, "-ccbin", ccbin_};
  append(argv, arguments);
  return run(argv);
}

ProcessResult BridgeTest::build_and_run(Strings arguments) const {
  append(arguments, {"-Xcompiler", "/W4,/WX", "-Werror", "all-warnings", "-o", "program.exe"});
  const ProcessResult build = nvcc(arguments);
  // The developer prompt has OpenMP's DLL on its PATH.
  return build.status == 0 ? run_cudahost({"exec", "--host", "msvc", "--", to_windows_path("program.exe")}) : build;
}

}  // namespace cudahost::tests
