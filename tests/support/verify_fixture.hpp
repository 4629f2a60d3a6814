#pragma once

#include <map>
#include <string>

#include "support/end_to_end.hpp"
#include "verify/report.hpp"

namespace cudahost::tests {

// The parsed output of `verify --json`.
struct VerifyResult {
  ProcessResult process_result;
  Reports reports;

  // Throws when the first report has no such sample.
  [[nodiscard]] const SampleResult& operator[](const std::string& name) const;
  [[nodiscard]] std::map<std::string, std::string> get_verdicts() const;
};
using Verdicts = std::map<std::string, std::string>;
inline constexpr const char* kNotRun = "built, not run on a GPU";

VerifyResult parse_verify_result(const ProcessResult& process_result);

// Builds a fake libcuda.so.1 that reports one sm_90 GPU, and puts it on LD_LIBRARY_PATH.
void add_fake_gpu(TestDirectory& scratch, Environment& environment);

// Whether the process whose PID is in `text` exists and is not a zombie, after waiting up to 10 s for it to exit.
bool is_still_running(const std::string& text);

// Runs `cudahost` with the toolkit in support/fake_toolkit, whose programs are shell scripts. It sees no GPU.
class FakeToolkitVerifyTest : public EndToEndTest {
 protected:
  FakeToolkitVerifyTest();

  void add_gpu() { add_fake_gpu(scratch_, environment_); }
  // Writes DIRECTORY/main.cu, which runs `script`.
  void write_sample(const std::string& directory, const std::string& script);

  // These add --cuda, and the second --json.
  [[nodiscard]] ProcessResult verify_as_text(Strings arguments) const;
  [[nodiscard]] VerifyResult verify(Strings arguments) const;
};

// The same with the machine's real toolkit.
class RealVerifyTest : public LinuxLabTest {
 protected:
  RealVerifyTest() { environment_.set("CUDA_VISIBLE_DEVICES", "-1"); }

  void add_gpu() { add_fake_gpu(scratch_, environment_); }
  [[nodiscard]] VerifyResult verify(Strings arguments) const;
};

}  // namespace cudahost::tests
