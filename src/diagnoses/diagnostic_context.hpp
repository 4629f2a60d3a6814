#pragma once

#include <optional>
#include <vector>

#include "diagnoses/diagnosis.hpp"
#include "toolchain/inventory.hpp"

namespace cudahost {

// The inputs of a record's `advise`: the failed build, and the installed tools that it used.
struct DiagnosticContext {
  Inventory* inventory = nullptr;
  BuildInfo build_info;
  bool is_local = true;  // false if the build ran on another machine, which `inventory` does not describe
  std::optional<Toolkit> toolkit;
  std::optional<Host> host;

  [[nodiscard]] const Machine& get_machine() const { return inventory->machine(); }
  [[nodiscard]] bool is_windows() const { return build_info.windows.value_or(get_machine().windows); }
  [[nodiscard]] Version get_cuda_version() const { return toolkit ? toolkit->version : build_info.cuda; }

  // For `apply --project`: the directory of `build_info.file`, or "." if it is unknown or on another machine.
  [[nodiscard]] std::string get_project_directory() const;

  // Empty unless `is_local`.
  [[nodiscard]] std::vector<Toolkit> get_toolkits() const;
  // Empty unless `is_local`. The default host is first, as it builds the project's other files; then the newest.
  [[nodiscard]] std::vector<Host> find_hosts(HostKind kind) const;

  // Sets `host` to an installed compiler whose version starts with `version`. Returns false if there is none.
  bool select_host(HostKind kind, const Version& version);
};

// For a build on this machine.
DiagnosticContext make_toolchain_context(Inventory& inventory, const Toolchain& toolchain, BuildInfo build_info = {});

// For a log, which counts as local unless its system, versions or files contradict this machine.
DiagnosticContext make_log_context(Inventory& inventory, const Diagnosis& diagnosis, const BuildInfo& build_info);

}  // namespace cudahost
