#include "verify/pipeline.hpp"

#include <algorithm>
#include <numeric>

#include "verify/build/cmake_build.hpp"
#include "verify/build/in_tree_build.hpp"
#include "verify/build/source_build.hpp"
#include "verify/inspect.hpp"
#include "verify/run/directory_snapshot.hpp"
#include "verify/run/early_runs.hpp"

namespace cudahost {
namespace {

// Adds a span to the timeline, from its construction to its destruction.
class SpanTimer {
 public:
  SpanTimer(const Pipeline& pipeline, std::string name, Activity activity)
      : results_(pipeline.results), span_{std::move(name), activity, results_.get_elapsed_seconds()} {}
  ~SpanTimer() {
    span_.end_seconds = results_.get_elapsed_seconds();
    results_.add_span(std::move(span_));
  }
  SpanTimer(const SpanTimer&) = delete;
  SpanTimer& operator=(const SpanTimer&) = delete;

  void set_failed(bool has_failed) { span_.has_failed = has_failed; }

 private:
  ResultCollector& results_;
  TimelineSpan span_;
};

// The longest first, since one that started last would leave processors idle.
std::vector<const Project*> sort_by_total_time(const Pipeline& pipeline, const Projects& projects) {
  std::vector<const Project*> sorted;
  for (const Project& project : projects) sorted.push_back(&project);
  std::ranges::stable_sort(sorted, std::greater(), [&](const Project* project) {
    return pipeline.run_stage.get_durations().get_total_seconds(project->name);
  });
  return sorted;
}

// Stores the artifacts of one build before any program runs in its own directory, which it may change.
TaskGraph plan_runs(const Pipeline& pipeline, BuiltSamples samples, const EarlyRuns* early_runs = nullptr) {
  for (const std::string& warning : pipeline.artifacts.store_samples(samples)) pipeline.results.report_message(warning);
  const RunStage& stage = pipeline.run_stage;
  stage.sort_by_run_time(samples);
  std::map<fs::path, std::shared_ptr<const DirectorySnapshot>> snapshots;
  const auto program_counts = count_programs_by_directory(samples);
  TaskGraph graph;
  for (BuiltSample& sample : samples) {
    RunnableSample runnable{std::move(sample)};
    if (!runnable.sample.program.empty() && stage.can_overlap(runnable.sample.run_plan)) {
      const fs::path directory = runnable.sample.program.parent_path();
      runnable.shares_files = program_counts.at(directory) > 1;
      auto& snapshot = snapshots[directory];
      if (!snapshot) snapshot = std::make_shared<const DirectorySnapshot>(directory);
      runnable.prepare_directory = [snapshot](bool is_rerun) {
        if (is_rerun) snapshot->restore_directory();
      };
    }
    graph.push_back(early_runs != nullptr ? early_runs->plan_run(std::move(runnable))
                                          : stage.plan_run(std::move(runnable)));
  }
  return graph;
}

// Compiles the files concurrently, then links, inspects and runs, then removes the build directory.
TaskGraph plan_source_sample(const Pipeline& pipeline, const SourceBuild& build) {
  const auto compiles = std::make_shared<std::vector<CommandResult>>(build.count_files());
  TaskGraph graph;
  for (size_t index = 0; index < compiles->size(); ++index) {
    graph.push_back(make_task([&pipeline, build, compiles, index] {
      SpanTimer timer(pipeline, build.project->name, Activity::build);
      compiles->at(index) = compile_sample_file(pipeline.source_settings, build, index);
      timer.set_failed(!compiles->at(index).succeeded());
      return TaskGraph();
    }));
  }
  std::vector<size_t> compile_tasks(graph.size());
  std::iota(compile_tasks.begin(), compile_tasks.end(), size_t{0});  // NOLINT(modernize-use-ranges)

  const auto link = [&pipeline, build, compiles] {
    SpanTimer timer(pipeline, build.project->name, Activity::build);
    BuiltSample sample = link_sample(pipeline.source_settings, build, *compiles);
    timer.set_failed(sample.result.failed_step == "link");
    return plan_runs(pipeline, {inspect_sample(std::move(sample), pipeline.source_settings)});
  };
  const size_t link_task = graph.size();
  graph.push_back(make_task(link, compile_tasks));

  const auto remove_directory = [directory = build.directory] {
    std::error_code ignored;
    fs::remove_all(directory, ignored);
    return TaskGraph();
  };
  graph.push_back(make_task(remove_directory, {link_task}));
  return graph;
}

TaskGraph plan_source_samples(const Pipeline& pipeline, const Projects& projects) {
  TaskGraph graph;
  for (const Project* project : sort_by_total_time(pipeline, projects)) {
    // nvcc passes paths to a shell, so the directory is not named after the sample.
    const SourceBuild build{project,
                            pipeline.source_settings.scratch_directory / "built" / std::to_string(graph.size())};
    graph.push_back(make_task([&pipeline, build] { return plan_source_sample(pipeline, build); }));
  }
  return graph;
}

TaskGraph build_cmake_tree(const Pipeline& pipeline, const TreeCopy& tree, const Projects& projects,
                           const TaskContext& context) {
  ResultCollector& results = pipeline.results;
  const auto report_message = [&](const std::string& text) { results.report_message(text); };
  EarlyRuns early_runs(pipeline.run_stage, results, context);
  double start_seconds = results.get_elapsed_seconds();
  const auto watch_build = [&](const fs::path& build_directory, std::vector<PlannedProgram> programs) {
    const double end_seconds = results.get_elapsed_seconds();
    results.add_span({"configure", Activity::prepare, std::exchange(start_seconds, end_seconds), end_seconds});
    early_runs.start_watching(build_directory, std::move(programs));
  };
  BuiltSamples samples = build_with_cmake(*pipeline.tree_settings, tree, projects, report_message, watch_build);
  if (!early_runs.stop_watching()) {
    results.add_span({"cmake --build", Activity::build, start_seconds, results.get_elapsed_seconds()});
  }
  for (BuiltSample& sample : samples) sample = inspect_sample(std::move(sample), *pipeline.tree_settings);
  pipeline.results.update_expected_count(projects.size(), samples.size());
  return plan_runs(pipeline, std::move(samples), &early_runs);
}

TaskGraph plan_in_tree_projects(const Pipeline& pipeline, const TreeCopy& tree, const Projects& projects,
                                ChangeTracker& changes) {
  // Only NVIDIA's samples are known not to write each other's files. Other projects build one by one, with all jobs.
  const bool is_exclusive = !projects.front().is_in_nvidia_samples || projects.size() == 1;
  TaskGraph graph;
  std::vector<const Project*> ordered = sort_by_total_time(pipeline, projects);
  // A project may use what an earlier one built, so those keep their order.
  if (is_exclusive) std::ranges::sort(ordered);
  for (const Project* next : ordered) {
    graph.push_back(make_task([&pipeline, &tree, &project = *next, &changes, is_exclusive] {
      SpanTimer timer(pipeline, project.name, Activity::build);
      InTreeBuild build = build_in_tree(*pipeline.tree_settings, tree, project, changes, is_exclusive);
      timer.set_failed(!build.project_sample.result.failed_step.empty());
      if (auto found = find_projects_behind_makefile(*pipeline.tree_settings, project, build)) {
        const auto groups = std::make_shared<const ProjectGroups>(std::move(*found));
        pipeline.results.update_expected_count(1, groups->count_projects());
        return TaskGraph{make_task([&pipeline, groups] { return plan_projects(pipeline, *groups); })};
      }
      // Make and MSBuild do not report which program an object belongs to, so the project is inspected as a whole.
      build.project_sample = inspect_sample(std::move(build.project_sample), *pipeline.tree_settings);
      BuiltSamples samples = split_into_samples(*pipeline.tree_settings, tree, project, build);
      pipeline.results.update_expected_count(1, samples.size());
      return plan_runs(pipeline, std::move(samples));
    }));
  }
  if (is_exclusive) return chain_tasks(std::move(graph));
  return graph;
}

// Returns one task, which owns the copy of the tree until its last program has run.
TaskGraph plan_tree(const Pipeline& pipeline, const Projects& projects) {
  const TreeBuildSettings& settings = *pipeline.tree_settings;
  const SpanTimer timer(pipeline, "copy the tree", Activity::prepare);
  const bool is_cmake = projects.front().kind == Project::Kind::cmake;
  const auto tree = std::make_shared<const TreeCopy>(settings, projects);
  if (projects.front().is_in_nvidia_samples) {
    pipeline.artifacts.store_common_data(tree->get_root() / "Common" / "data");
  }
  if (is_cmake) {
    return {Task{[&pipeline, &projects, tree](const TaskContext& context) {
      return build_cmake_tree(pipeline, *tree, projects, context);
    }}};
  }

  const auto changes = std::make_shared<ChangeTracker>(tree->get_root());
  return {make_task(
      [&pipeline, &projects, tree, changes] { return plan_in_tree_projects(pipeline, *tree, projects, *changes); })};
}

}  // namespace

TaskGraph plan_projects(const Pipeline& pipeline, const ProjectGroups& projects) {
  TaskGraph graph;
  graph.push_back(
      make_task([&pipeline, &projects] { return plan_runs(pipeline, make_skipped_samples(projects.skipped)); }));
  graph.push_back(make_task([&pipeline, &projects] { return plan_source_samples(pipeline, projects.sources); }));
  for (const Projects& tree : projects.trees) {
    graph.push_back(make_task([&pipeline, &tree] { return plan_tree(pipeline, tree); }));
  }
  // A tree's build system uses every job by itself, and cached CMake trees reuse one directory.
  return chain_tasks(std::move(graph));
}

}  // namespace cudahost
