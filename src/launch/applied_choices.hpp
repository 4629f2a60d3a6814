#pragma once

#include <optional>
#include <string>
#include <vector>

#include "choice/choice.hpp"
#include "project/config_file.hpp"
#include "toolchain/inventory.hpp"
#include "transaction/journal.hpp"

// What `apply` has saved, as entries of a choice.
namespace cudahost {

// Whether `config` says cuda = "torch", and that stands for the CUDA release `version` on `machine`.
bool follows_pytorch(const Config& config, const Version& version, const Machine& machine);

// The journal entries that are in effect in `directory`, except edits in place.
std::vector<Entry> read_applied_entries(const fs::path& directory);

// For a command in the directory whose cudahost.toml is `config`. A rule for one toolset does not concern commands.
// Includes the options of an enclosing `exec`, which beat every applied choice.
ChoiceEntries get_command_entries(const std::vector<Entry>& applied, const Config& config, Inventory& inventory);

// For an MSBuild project whose PlatformToolset is `toolset`. Such a project names its own toolkit.
ChoiceEntries get_msbuild_entries(const std::vector<Entry>& applied, const std::string& toolset);

// The OpenCL directory of the applied choice with the highest precedence that has one; an empty path accepts any.
std::optional<fs::path> find_applied_opencl(const std::vector<Entry>& applied);

}  // namespace cudahost
