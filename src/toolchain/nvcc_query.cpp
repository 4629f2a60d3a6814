#include "toolchain/nvcc_query.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/option_values.hpp"
#include "base/quoting.hpp"
#include "platform/process.hpp"
#include "toolchain/nvcc_variables.hpp"

namespace cudahost {
namespace {

// Lists each nvcc that a parent process is querying. A wrapper that runs cudahost would otherwise recurse without end.
constexpr const char* kQueriedNvccVariable = "CUDAHOST_QUERIED_NVCC";

// Any other option could only make the dry run fail, as an unknown -arch does.
std::string select_host_options(const Strings& arguments) {
  Strings options;
  for (const std::string& file : find_option_values(arguments, {"-optf", "--options-file"}))
    append(options, {"-optf", file});
  for (const std::string& host : find_option_values(arguments, {"-ccbin", "--compiler-bindir"}))
    append(options, {"-ccbin", host});
  return join_strings(options, " ");
}

// nvcc prints "#$ NAME=VALUE" for each variable of its nvcc.profile, and then "#$ COMMAND" for each step.
std::expected<NvccDefaults, std::string> parse_dry_run(std::string_view output) {
  NvccDefaults defaults;
  Environment profile_environment;
  for (std::string_view line : split_lines(output)) {
    if (!line.starts_with("#$ ")) continue;
    line.remove_prefix(3);
    if (line.starts_with("_HERE_=")) {
      defaults.bin_directory = line.substr(line.find('=') + 1);
    } else if (line.starts_with("PATH=")) {
      profile_environment.set("PATH", std::string(line.substr(line.find('=') + 1)));
    } else if (line.contains(" -D__CUDACC__ ")) {
      const std::string compiler = split_windows_arguments(line).front();
      defaults.host_compiler = profile_environment.find_program(compiler).value_or(compiler);
      return defaults;
    }
  }
  return std::unexpected("its dry run has no preprocessing step");
}

}  // namespace

std::expected<NvccDefaults, std::string> query_nvcc_defaults(const fs::path& nvcc, Environment environment) {
  if (std::ranges::contains(environment.get_directories(kQueriedNvccVariable), nvcc)) {
    return std::unexpected("it runs cudahost recursively");
  }
  environment.prepend_directories(kQueriedNvccVariable, {nvcc});
  environment.set("NVCC_PREPEND_FLAGS",
                  select_host_options(split_windows_arguments(environment.get("NVCC_PREPEND_FLAGS"))));
  environment.set("NVCC_APPEND_FLAGS", select_host_options(get_user_nvcc_flags(environment)));
  try {
    const ProcessResult process_result =
        capture_output({nvcc, {"--dryrun", "-E", "-x", "cu", "/dev/null"}, std::move(environment)},
                       {.timeout = std::chrono::seconds(30), .descendants = DescendantPolicy::kill_on_abort});
    if (process_result.timed_out) return std::unexpected("its dry run exceeded the timeout of 30 s");
    if (process_result.status == 0) return parse_dry_run(process_result.output);
    return std::unexpected(fmt::format("exit status {}: {}", process_result.status,
                                       replace_all(trim_whitespace(process_result.output), "\n", "; ")));
  } catch (const Error& error) {
    return std::unexpected(error.what());
  }
}

const std::expected<NvccDefaults, std::string>& NvccQueryCache::query(const fs::path& nvcc,
                                                                      const Environment& environment) {
  if (!results_.contains(nvcc)) results_.emplace(nvcc, query_nvcc_defaults(nvcc, environment));
  return results_.at(nvcc);
}

}  // namespace cudahost
