#include "support/verify_fixture.hpp"

#include <algorithm>
#include <thread>

#include "platform/files.hpp"
#include "verify/copying.hpp"
#include "verify/reports/merge.hpp"

namespace cudahost::tests {

const SampleResult& VerifyResult::operator[](const std::string& name) const {
  const auto& samples = reports.at(0).samples;
  const auto found = std::ranges::find(samples, name, &SampleResult::name);
  if (found == samples.end()) throw_input_error("there is no sample {} in {}", name, process_result.output);
  return *found;
}

Verdicts VerifyResult::get_verdicts() const {
  Verdicts verdicts;
  for (const SampleResult& sample : reports.at(0).samples) verdicts[sample.name] = to_string(sample.verdict);
  return verdicts;
}

VerifyResult parse_verify_result(const ProcessResult& process_result) {
  if (process_result.output.empty()) throw_input_error("it printed no report: {}", process_result.errors);
  TestDirectory scratch;
  return {process_result, read_reports({scratch.write("report.json", process_result.output)})};
}

void add_fake_gpu(TestDirectory& scratch, Environment& environment) {
  const fs::path source = scratch.write("driver/driver.cpp", R"(extern "C" {
int cuInit(unsigned) { return 0; }
int cuDeviceGetCount(int* count) { *count = 1; return 0; }
int cuDeviceGet(int* device, int) { *device = 0; return 0; }
int cuDeviceGetName(char* name, int, int) { __builtin_strcpy(name, "Fake GPU"); return 0; }
int cuDeviceGetAttribute(int* value, int which, int) { *value = which == 75 ? 9 : 0; return 0; }
})");
  ASSERT_THAT(capture_output({environment.find_program("g++").value_or("g++"),
                              {"-shared", "-fPIC", "-nostdlib", source.string(), "-o",
                               scratch.path("driver/libcuda.so.1").string()}}),
              ExitsWithSuccess());
  environment.set("LD_LIBRARY_PATH", scratch.path("driver").string());
}

bool is_still_running(const std::string& text) {
  const fs::path status = fs::path("/proc") / trim_whitespace(text) / "status";
  for (int attempt = 0; attempt < 200; ++attempt) {
    try {
      if (read_file(status).contains("State:\tZ")) return false;
    } catch (const Error&) {
      return false;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return true;
}

FakeToolkitVerifyTest::FakeToolkitVerifyTest() {
  copy_directory(get_repository_root() / "tests/support/fake_toolkit", scratch_.path("toolkit"));
  environment_.set("CUDA_VISIBLE_DEVICES", "-1");
  environment_.set("TMPDIR", scratch_.path("tmp").string());
  ensure_directory(scratch_.path("tmp"));
}

void FakeToolkitVerifyTest::write_sample(const std::string& directory, const std::string& script) {
  scratch_.write(directory + "/main.cu", "# int main()\n" + script + '\n');
}

ProcessResult FakeToolkitVerifyTest::verify_as_text(Strings arguments) const {
  arguments.insert(arguments.begin(), {"verify", "--cuda", scratch_.path("toolkit").string()});
  return run_cudahost(arguments);
}

VerifyResult FakeToolkitVerifyTest::verify(Strings arguments) const {
  arguments.emplace_back("--json");
  return parse_verify_result(verify_as_text(arguments));
}

VerifyResult RealVerifyTest::verify(Strings arguments) const {
  arguments.insert(arguments.begin(), {"verify", "--json"});
  return parse_verify_result(run_cudahost(arguments));
}

}  // namespace cudahost::tests
