#pragma once

#include <optional>
#include <vector>

#include "apply/plan.hpp"
#include "opencl/sdk.hpp"

// The state that the steps of plan_apply share.
namespace cudahost {

struct Planner {
  const Request& request;
  Inventory& inventory;
  const ShimStore& store;
  Plan& plan;
  std::vector<ResolvedRule> rules;
  std::optional<OpenClSdk> opencl;

  // Records the stamp of `path`, so that `status` detects a change to it.
  void track_file(const std::string& description, const fs::path& path);
};

// Takes a project's rules from its committed overlay, which another user may have written.
void adopt_committed_overlay(Planner& planner);

void plan_opencl(Planner& planner);
void plan_visual_studio(Planner& planner);
void plan_shells(Planner& planner);

}  // namespace cudahost
