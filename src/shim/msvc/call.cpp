#include "shim/msvc/call.hpp"

#include <algorithm>
#include <ranges>
#include <span>

#include "base/quoting.hpp"
#include "platform/code_page.hpp"
#include "platform/files.hpp"
#include "shim/msvc/options.hpp"

namespace cudahost {
namespace {

std::string_view get_option_text(std::string_view argument) {
  return argument.starts_with('-') || argument.starts_with('/') ? argument.substr(1) : "";
}

// -link reaches to the end of its own command line or response file.
void expand_arguments(const Strings& given, Strings& for_compiler, Strings& for_linker) {
  const auto link = std::ranges::find(given, "link", get_option_text);
  for (const std::string& argument : std::span(given.begin(), link)) {
    if (argument.starts_with('@')) {
      const std::string text = decode_text_file(read_file(argument.substr(1)), TextEncoding::system_code_page);
      expand_arguments(split_windows_arguments(text), for_compiler, for_linker);
    } else if (get_option_text(argument).starts_with("Zc:")) {
      for (const std::string_view name : split(std::string_view(argument).substr(4), ",")) {
        for_compiler.push_back("/Zc:" + std::string(name));
      }
    } else {
      for_compiler.push_back(argument);
    }
  }
  if (link != given.end()) for_linker.insert(for_linker.end(), link + 1, given.end());
}

void translate_arguments(std::span<const std::string> remaining, ClCall& call) {
  while (!remaining.empty()) {
    const auto option = parse_cl_option(remaining);
    if (!option) {
      call.arguments.push_back(remaining.front());
    } else if (option->treatment == ClOptionTreatment::unsupported) {
      call.unsupported_options.push_back(remaining.front());
    } else {
      append(option->treatment == ClOptionTreatment::linker ? call.for_linker : call.arguments, option->host_arguments);
    }
    remaining = remaining.subspan(option ? option->argument_count : 1);
  }
}

}  // namespace

ClCall::ClCall(const Strings& given) {
  Strings for_compiler;
  expand_arguments(given, for_compiler, for_linker);
  translate_arguments(for_compiler, *this);
  const auto find_source = [&](std::string_view suffix) {
    const auto found = std::ranges::find_if(arguments, [&](const std::string& argument) {
      return !argument.starts_with('-') && argument.ends_with(suffix);
    });
    source = static_cast<size_t>(found - arguments.begin());
    return found != arguments.end();
  };
  if (!preprocesses() && !has("c")) return;
  if (find_source(".cudafe1.cpp")) {
    step = Step::generated;
  } else if (find_source("link.stub")) {
    step = Step::link_stub;
  } else if (preprocesses() && has("D__CUDACC__")) {
    step = has("showIncludes") && !has("D__NVCC__") ? Step::dependency_scan : Step::preprocess_cuda;
  } else {
    step = has("E") && !has("nologo") ? Step::probe : Step::plain;
  }
}

bool ClCall::has(std::string_view option) const { return std::ranges::contains(arguments, option, get_option_text); }

bool ClCall::has_prefix(std::string_view prefix) const { return find_value(prefix).has_value(); }

std::optional<std::string> ClCall::find_value(std::string_view name) const {
  for (const std::string& argument : std::views::reverse(arguments)) {
    if (get_option_text(argument).starts_with(name)) return argument.substr(1 + name.size());
  }
  return std::nullopt;
}

}  // namespace cudahost
