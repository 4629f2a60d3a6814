#include "shim/gnu/needed_repairs.hpp"

#include <algorithm>

#include "platform/files.hpp"
#include "shim/gnu/cxx_library.hpp"
#include "shim/gnu/front_end.hpp"
#include "toolchain/probe_dependencies.hpp"

namespace cudahost {
namespace {

// The lists that the probe finds, by key. The cache holds one line for each.
using ProbedLists = std::map<std::string, Strings, std::less<>>;

std::string serialize_lists(const ProbedLists& lists) {
  std::string text;
  for (const auto& [key, values] : lists) text += fmt::format("{}\t{}\n", key, join_strings(values, "\t"));
  return text;
}

ProbedLists parse_lists(std::string_view text) {
  ProbedLists lists;
  for (const std::string_view line : split_lines(text)) {
    const auto fields = split(line, "\t");
    lists[std::string(fields.front())] = {fields.begin() + 1, fields.end()};
  }
  return lists;
}

bool is_candidate(const GnuRepair& repair, const Incompatibilities& incompatibilities, const Host& host) {
  const auto is_present = [&](Incompatibility incompatibility) { return incompatibilities.contains(incompatibility); };
  if (std::ranges::none_of(repair.incompatibilities, is_present)) return false;
  return repair.condition.empty() || evaluate_condition(repair.condition, host.macros).value() != 0;
}

bool is_replaced_by_repair(const std::string& builtin) {
  const auto is_replacement = [&](const MacroOverride& macro) { return macro.signature.starts_with(builtin + '('); };
  for (const GnuRepair& repair : get_gnu_repairs()) {
    for (const HeaderWrapper& wrapper : repair.header_wrappers) {
      if (std::ranges::any_of(wrapper.overrides, is_replacement)) return true;
    }
  }
  return false;
}

// The list under this key has each header that `wrapper` applies to, followed by its file.
std::string get_wrapper_key(const GnuRepair& repair, const HeaderWrapper& wrapper) {
  return fmt::format("{} {}", repair.name, &wrapper - repair.header_wrappers.data());
}

bool needs_wrapper(const std::string& name, const TokenList& header, const HeaderWrapper& wrapper) {
  if (std::ranges::contains(wrapper.prerequisites, name) || is_feature_header(name)) return false;
  const auto is_in_header = [&](const std::string& substring) { return header.get_text().contains(substring); };
  if (std::ranges::any_of(wrapper.trigger_strings, is_in_header)) return true;
  return wrapper.find_construct != nullptr && !wrapper.find_construct(header).empty();
}

void probe_wrapped_headers(ProbedLists& lists, const GnuRepairs& repairs, const CxxLibrary& library) {
  for (const auto& [name, header] : library.get_headers()) {
    const TokenList tokens(header.text);
    for (const GnuRepair& repair : repairs) {
      for (const HeaderWrapper& wrapper : repair.header_wrappers) {
        if (!needs_wrapper(name, tokens, wrapper)) continue;
        append(lists[get_wrapper_key(repair, wrapper)], {name, header.file.string()});
      }
    }
  }
}

void probe_builtins(ProbedLists& lists, const CxxLibrary& library, const FrontEnd& front_end, const Host& host,
                    const Environment& environment) {
  auto headers_by_builtin = library.find_tested_builtins();
  for (const auto& builtin : headers_by_builtin) lists["tested builtins"].push_back(builtin.first);
  const Strings host_builtins = filter_host_builtins(lists["tested builtins"], host, environment);
  std::set<std::string> wrapped_headers;
  for (const std::string& name : front_end.filter_unknown_names(host_builtins)) {
    std::set<std::string>& headers = headers_by_builtin[name];
    std::erase_if(headers,
                  [](const std::string& header) { return header == kLibraryConfig || is_feature_header(header); });
    if (headers.empty() || is_replaced_by_repair(name)) continue;
    lists["hidden builtins"].push_back(name);
    wrapped_headers.merge(headers);
  }
  lists["headers with hidden builtins"] = {wrapped_headers.begin(), wrapped_headers.end()};
  for (const auto& header : library.get_headers()) {
    if (is_feature_header(header.first)) lists["feature headers"].push_back(header.first);
  }
}

void probe_standards(ProbedLists& lists, const Toolchain& toolchain, const Environment& environment) {
  const auto host_year = static_cast<int>(get_macro_value(toolchain.host.macros, "__cplusplus") / 100 % 100);
  const int nvcc_year = query_front_end_standard(toolchain, {}, environment);
  if (nvcc_year < 11 || nvcc_year >= host_year) return;
  lists["older standard"] = {std::to_string(nvcc_year)};
  if (query_front_end_standard(toolchain, {fmt::format("-std=c++{}", host_year)}, environment) == host_year) {
    lists["host's standard"] = {std::to_string(host_year)};
  }
}

ProbeResult probe_toolchain(const GnuRepairs& candidates, const Toolchain& toolchain, const Environment& environment) {
  const FrontEnd front_end(toolchain, environment);
  const CxxLibrary library(toolchain, environment);
  GnuRepairs mishandled = candidates;
  std::erase_if(mishandled, [&](const GnuRepair& repair) {
    return repair.probe_source.empty() || !front_end.mishandles_probe(repair);
  });
  ProbedLists lists;
  for (const GnuRepair& repair : mishandled) lists["mishandled"].push_back(repair.name);
  probe_wrapped_headers(lists, mishandled, library);
  probe_builtins(lists, library, front_end, toolchain.host, environment);
  probe_standards(lists, toolchain, environment);
  return {serialize_lists(lists), library.get_identifying_files()};
}

ProbedLists get_cached_probe_results(Inventory& inventory, const GnuRepairs& candidates, const Toolchain& toolchain) {
  // The macros name the library's release, which can change while the compiler stays.
  std::string cache_key = "repairs";
  for (const auto& [name, value] : toolchain.host.macros) cache_key += fmt::format(" {}={}", name, value);
  for (const GnuRepair& repair : candidates) cache_key += ' ' + repair.name;
  return parse_lists(get_or_compute_with_dependencies(
      inventory.get_probe_cache(), cache_key, {toolchain.host.compiler, FrontEnd::get_program_path(toolchain.toolkit)},
      [&] { return probe_toolchain(candidates, toolchain, inventory.machine().environment); }));
}

// Returns false when `repair` has wrappers and none of them applies to a header.
bool add_probed_headers(GnuRepair& repair, ProbedLists& lists, const Host& host) {
  bool wraps_any = repair.header_wrappers.empty();
  for (HeaderWrapper& wrapper : repair.header_wrappers) {
    const Strings& headers_and_files = lists[get_wrapper_key(repair, wrapper)];
    for (size_t index = 0; index + 1 < headers_and_files.size(); index += 2) {
      wrapper.headers.push_back(headers_and_files[index]);
      if (wrapper.edit != nullptr)
        wrapper.originals[headers_and_files[index]] = read_file(headers_and_files[index + 1]);
    }
    wrapper.copy_condition = fmt::format("__GLIBCXX__ == {}", get_macro_value(host.macros, "__GLIBCXX__"));
    wraps_any = wraps_any || !wrapper.headers.empty();
  }
  return wraps_any;
}

}  // namespace

GnuRepairs find_needed_repairs(Inventory& inventory, const Toolchain& toolchain) {
  const Incompatibilities incompatibilities = find_incompatibilities(toolchain.toolkit, toolchain.host);
  GnuRepairs candidates = get_gnu_repairs();
  std::erase_if(candidates,
                [&](const GnuRepair& repair) { return !is_candidate(repair, incompatibilities, toolchain.host); });
  if (!incompatibilities.contains(Incompatibility::compiler_version) &&
      !incompatibilities.contains(Incompatibility::library_version))
    return candidates;

  ProbedLists lists = get_cached_probe_results(inventory, candidates, toolchain);
  GnuRepairs needed;
  for (GnuRepair& repair : candidates) {
    const bool passes_probe = !repair.probe_source.empty() && !std::ranges::contains(lists["mishandled"], repair.name);
    if (!passes_probe && add_probed_headers(repair, lists, toolchain.host)) needed.push_back(repair);
  }
  if (!lists["hidden builtins"].empty()) {
    needed.push_back(make_builtins_repair({lists["tested builtins"], lists["hidden builtins"],
                                           lists["headers with hidden builtins"], lists["feature headers"]}));
  }
  for (const std::string& year : lists["older standard"])
    needed.push_back(make_default_standard_repair(std::stoi(year)));
  for (const std::string& year : lists["host's standard"]) needed.push_back(make_host_standard_repair(std::stoi(year)));
  return needed;
}

}  // namespace cudahost
