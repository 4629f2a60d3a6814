#include "verify/inspect.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "verify/architectures.hpp"

namespace cudahost {
namespace {

// The first producer that is not `host`, else the first.
std::optional<ObjectProducer> select_producer(const ObjectProducers& producers, const Host& host) {
  const auto other =
      std::ranges::find_if(producers, [&](const ObjectProducer& producer) { return !producer.is(host); });
  if (other != producers.end()) return *other;
  return producers.empty() ? std::nullopt : std::optional(producers.front());
}

std::string check_host(const BuiltObjects& objects, const Host& host) {
  for (const BuiltObject& object : objects) {
    const auto producer = select_producer(object.content.producers, host);
    if (!producer && !object.is_host_recorded) {
      return fmt::format("not checked: {} has no compiler's signature, so nothing shows that {} compiled it",
                         object.source, host.name());
    }
    if (!producer || producer->is(host)) continue;
    if (object.content.is_linked) {
      return fmt::format(
          "{} has code by {}, not only by {}, and its build neither kept the CUDA objects nor passed "
          "NVCC_APPEND_FLAGS to nvcc unchanged",
          object.source, producer->signature, host.name());
    }
    return fmt::format("{} was compiled by {}, not by {}", object.source, producer->signature, host.name());
  }
  return "";
}

std::string check_cxx_host(const BuiltObjects& objects, const Host& host) {
  for (const BuiltObject& object : objects) {
    const auto producer = select_producer(object.content.producers, host);
    if (!producer || producer->is(host)) continue;
    return fmt::format(
        "{} was compiled by {}, not by {} as --also-cxx asks: the build names its own compiler, which --define may "
        "override",
        object.source, producer->signature, host.name());
  }
  return "";
}

std::string format_other_toolkit(std::string_view source, std::string_view release, const Version& expected) {
  return fmt::format(
      "{} was compiled by CUDA {}, not by CUDA {}: the build names its own nvcc, which --define may override", source,
      release, expected.text());
}

std::string check_toolkit(const BuiltSample& sample, const Version& expected) {
  for (const auto& [source, release] : sample.nvcc_calls) {
    if (release != expected) return format_other_toolkit(source, release.text(), expected);
  }
  const auto is_expected = [&](const ReleaseRange& range) { return range.contains(expected); };
  bool has_evidence = !sample.nvcc_calls.empty();
  for (const BuiltObject& object : sample.objects) {
    const auto& toolkits = object.content.toolkits;
    if (toolkits.empty()) continue;
    has_evidence = true;
    // A program may also contain a prebuilt library.
    const bool matches = object.content.is_linked ? std::ranges::any_of(toolkits, is_expected)
                                                  : std::ranges::all_of(toolkits, is_expected);
    if (!matches) return format_other_toolkit(object.source, object.content.format_toolkits(), expected);
  }
  if (has_evidence || sample.objects.empty()) return "";
  return fmt::format("not checked: the device code of {} names no CUDA release, and no call of nvcc was recorded",
                     sample.objects.front().source);
}

// "sm_90a" has the code for "90", and "lto_90" becomes machine code in the device link.
bool has_architecture(const Strings& images, const Architecture& expected) {
  return std::ranges::any_of(images, [&](std::string_view image) {
    const bool is_ptx = image.starts_with("compute_");
    const std::string_view number = image.substr(image.find('_') + 1);
    return is_ptx != expected.has_machine_code &&
           (number == expected.number || number == expected.number + 'a' || number == expected.number + 'f');
  });
}

}  // namespace

std::string check_architectures(const BuiltObjects& objects, const BuildSettings& settings) {
  if (!settings.requires_architectures) return "";
  for (const BuiltObject& object : objects) {
    const Strings& images = object.content.architectures;
    for (const std::string& architecture : settings.architectures) {
      if (images.empty() || has_architecture(images, parse_architecture(architecture))) continue;
      return fmt::format("{} was compiled for {}, not for --arch {}: the build names its own architectures",
                         object.source, join_strings(images, " "), architecture);
    }
  }
  return "";
}

BuiltSample inspect_sample(BuiltSample sample, const BuildSettings& settings) {
  const Toolchain& toolchain = settings.invocation.toolchain;
  try {
    for (const BuiltObject& object : sample.objects) {
      sample.result.objects.push_back({object.source, select_producer(object.content.producers, toolchain.host),
                                       object.content.format_toolkits(), object.content.architectures});
    }
    if (const std::string cause = check_host(sample.objects, toolchain.host); !cause.empty()) {
      sample.mark_failed("host check", cause);
    } else if (const std::string other = check_cxx_host(sample.cxx_objects, toolchain.host); !other.empty()) {
      sample.mark_failed("host check", other);
    } else if (const std::string toolkit = check_toolkit(sample, toolchain.toolkit.version); !toolkit.empty()) {
      sample.mark_failed("toolkit check", toolkit);
    } else if (const std::string missing = check_architectures(sample.objects, settings); !missing.empty()) {
      sample.mark_failed("architecture check", missing);
    }
  } catch (const Error& error) {
    sample.mark_failed("host check", error.what());
  }
  return sample;
}

}  // namespace cudahost
