#include "toolchain/probe_dependencies.hpp"

#include "base/json.hpp"
#include "platform/files.hpp"

namespace cudahost {
namespace {

std::string get_dependency_state(const fs::path& path) {
  std::string state = get_file_stamp(path);
  for (const fs::path& child : list_directory(path)) state += '/' + child.filename().string();
  return state;
}

// Empty, so that the result is not cached, if it has no text or is not valid UTF-8.
std::string serialize_probe_result(const ProbeResult& result) {
  if (result.text.empty()) return "";
  Json states = Json::object();
  for (const fs::path& path : result.dependencies) states[path.string()] = get_dependency_state(path);
  try {
    return Json{{"dependencies", states}, {"text", result.text}}.dump();
  } catch (const Json::type_error&) {
    return "";
  }
}

struct CachedProbe {
  std::string text;
  std::string changes;  // the path and the current state of each dependency that changed; empty if `text` is valid
};

CachedProbe parse_cached_probe(const std::string& record) {
  try {
    const Json document = Json::parse(record);
    CachedProbe probe{document.at("text").get<std::string>()};
    for (const auto& [path, recorded_state] : document.at("dependencies").get<std::map<std::string, std::string>>()) {
      const std::string state = get_dependency_state(path);
      if (state != recorded_state) probe.changes += fmt::format("\n{}\t{}", path, state);
    }
    return probe;
  } catch (const Json::exception&) {
    return {.changes = "\ndamaged"};
  }
}

}  // namespace

std::string get_or_compute_with_dependencies(ProbeCache& cache, const std::string& cache_key, const Paths& files,
                                             const std::function<ProbeResult()>& run_probe) {
  // The cache never replaces an entry, so each change of a dependency extends the key.
  for (std::string key = cache_key;;) {
    std::optional<ProbeResult> fresh_result;
    const std::string record = cache.get_or_compute(key, files, [&] {
      fresh_result = run_probe();
      return serialize_probe_result(*fresh_result);
    });
    if (fresh_result) return fresh_result->text;
    const CachedProbe cached = parse_cached_probe(record);
    if (cached.changes.empty()) return cached.text;
    key += cached.changes;
  }
}

}  // namespace cudahost
