#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "shim/host_invocation.hpp"

// The generated part of an overlay: which projects a scope selects, and which compiler they get on this machine.
// msbuild/host.targets is the fixed part. Committed overlays read these properties, so their names never change.
namespace cudahost {

// The narrowest scope that selects a project takes precedence.
enum class Rank : std::uint8_t { in_place, machine, user, project, one_command };
// The MSBuild condition that no narrower scope has set `property`, and the value to set it to.
std::string format_precedence_condition(Rank rank, std::string_view property);
std::string format_rank(Rank rank);

// A rule, with the invocations that it resolves to on this machine.
struct OverlayRule {
  std::string toolset;  // empty for every project
  std::string host;     // a name; empty to follow each project's own toolset
  std::string advice;   // the command to suggest when the rule resolves to no compiler
  std::vector<HostInvocation> invocations;
};

// An invocation through a shim that serves every toolkit and platform. `toolchain.toolkit` may be empty.
HostInvocation plan_overlay_invocation(Inventory& inventory, const Toolchain& toolchain, const ShimStore& store);

// The elements of an overlay, for a separate file or for NVIDIA's props file.
std::string format_overlay(Rank rank, const std::vector<OverlayRule>& rules);

// A project's overlay contains no compiler path. It imports this file from the building user's CUDAHOST_HOME.
fs::path get_binding_path(const OverlayRule& rule);
std::string format_binding_file(const OverlayRule& rule);

// A complete file for one MSBuild run, in which `rules` take precedence over every applied choice.
std::string format_command_overlay(const std::vector<OverlayRule>& rules, const fs::path& import_first = {});

}  // namespace cudahost
