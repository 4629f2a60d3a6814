#pragma once

#include <expected>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "toolchain/host_search.hpp"
#include "toolchain/probe_cache.hpp"
#include "toolchain/toolchain.hpp"

namespace cudahost {

// What a machine has installed. Each part is discovered on first use.
class Inventory {
 public:
  explicit Inventory(Machine machine = {}, fs::path probe_directory = {})
      : machine_(std::move(machine)), probes_(std::move(probe_directory)) {}

  [[nodiscard]] const Machine& machine() const { return machine_; }
  ProbeCache& get_probe_cache() { return probes_; }

  const std::vector<Toolkit>& get_toolkits();
  // The toolkits that may be used without being named.
  std::vector<Toolkit> find_active_toolkits();
  const std::vector<VisualStudio>& get_vs_instances();
  // In order of preference. With a `kind`, compilers of other kinds are not probed.
  std::vector<Host> find_hosts(std::optional<HostKind> kind = {});
  // The compilers that the last call of find_hosts left out because they cannot compile C++, each with the cause.
  [[nodiscard]] const std::map<fs::path, std::string>& get_unusable_hosts() const { return unusable_hosts_; }

  // These take --cuda and --host. When nothing matches, the error lists what was found and where.
  Toolkit find_toolkit(const std::string& version_or_directory);
  Host find_host(const std::string& name_or_path);

  // Like read_toolkit, but also accepts a script that wraps nvcc.
  std::optional<Toolkit> identify_toolkit(const fs::path& location);

  // What a dry run of `nvcc` reports, and the host in it, on Linux. The error is nvcc's message.
  const std::expected<NvccDefaults, std::string>& query_nvcc(const fs::path& nvcc);
  std::expected<Host, std::string> query_nvcc_host(const Toolkit& toolkit);

  // The toolset that the project's own C++ gets: the developer prompt's, else the newest Visual Studio's default.
  std::optional<Msvc> find_project_msvc();

  // On Windows, a host other than MSVC uses the project's toolset, or another if that one breaks the toolchain.
  Toolchain assess_toolchain(const Toolkit& toolkit, const Host& host);

 private:
  std::expected<Host, std::string> find_cxx_driver(const fs::path& compiler);

  Machine machine_;
  ProbeCache probes_;
  std::optional<std::vector<Toolkit>> toolkits_;
  std::optional<std::vector<VisualStudio>> vs_instances_;
  std::optional<std::vector<HostCandidate>> candidates_;
  std::map<fs::path, std::string> unusable_hosts_;
  NvccQueryCache nvcc_queries_;
};

// Whether --cuda or --host was given a path rather than a name.
bool is_path(const std::string& argument);

}  // namespace cudahost
