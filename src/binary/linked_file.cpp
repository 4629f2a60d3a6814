#include "binary/linked_file.hpp"

#include <algorithm>
#include <array>

#include "base/lists.hpp"

namespace cudahost {
namespace {

// NVIDIA's static libraries and conda's C runtime are compiled on Red Hat's release 8 or an older one.
bool is_vendor_runtime(const ObjectProducer& producer) {
  return producer.kind == HostKind::gcc && producer.signature.contains("(Red Hat") && producer.version[0] <= 8;
}

ObjectProducers remove_vendor_runtimes(const ObjectProducers& producers) {
  ObjectProducers others = producers;
  std::erase_if(others, is_vendor_runtime);
  return others.empty() ? producers : others;
}

// The startup files precede every other input, and GCC compiles them for other compilers too.
ObjectProducers remove_startup_files(ObjectProducers producers) {
  if (!producers.empty() && producers.front().kind == HostKind::gcc) producers.erase(producers.begin());
  return producers;
}

bool has_every_unit_name(const CudaObject& object) {
  return !object.unit_names.empty() && object.unit_names.size() >= object.unit_count;
}

// Those of `signed_producers` that have the back end of a unit. Empty unless every unit shows its back end.
ObjectProducers select_producers_by_back_end(const CudaObject& linked_file, const ObjectProducers& signed_producers) {
  if (linked_file.gcc_unit_count + linked_file.llvm_unit_count != linked_file.unit_count) return {};
  const auto is_gcc = [](const ObjectProducer& producer) { return producer.kind == HostKind::gcc; };
  const auto is_llvm = [](const ObjectProducer& producer) {
    return producer.kind == HostKind::clang || producer.kind == HostKind::icpx;
  };
  if (linked_file.llvm_unit_count > 0 && std::ranges::none_of(signed_producers, is_llvm)) return {};

  ObjectProducers producers = signed_producers;
  std::erase_if(producers, [&](const ObjectProducer& producer) {
    return (is_gcc(producer) && linked_file.gcc_unit_count == 0) ||
           (is_llvm(producer) && linked_file.llvm_unit_count == 0);
  });
  return producers;
}

}  // namespace

void ObjectIndex::add_cuda_object(const CudaObject& object) {
  for (const std::string& name : object.unit_names) by_unit_name_[name] = object.producers;
  // The object of a device link has a fat binary and no unit.
  if (object.unit_count == 0) return;
  for (const std::string& hash : object.fatbin_hashes) {
    ObjectProducers& producers = by_fatbin_hash_[hash];
    for (const ObjectProducer& producer : object.producers) append_unique(producers, producer);
  }
}

void ObjectIndex::add_host_object(const ObjectProducers& producers) {
  for (const ObjectProducer& producer : producers) host_object_signatures_.insert(producer.signature);
}

std::vector<const ObjectProducers*> ObjectIndex::find_units(const CudaObject& linked_file) const {
  const bool has_names = has_every_unit_name(linked_file);
  const auto& index = has_names ? by_unit_name_ : by_fatbin_hash_;
  const auto is_in_linked_file = [&](const ObjectProducer& producer) {
    return linked_file.producers.empty() || std::ranges::contains(linked_file.producers, producer);
  };
  std::vector<const ObjectProducers*> units;
  for (const std::string& key : has_names ? linked_file.unit_names : linked_file.fatbin_hashes) {
    const auto found = index.find(key);
    if (found != index.end() && std::ranges::any_of(found->second, is_in_linked_file)) units.push_back(&found->second);
  }
  return units;
}

bool ObjectIndex::has_every_unit(const CudaObject& linked_file) const {
  return find_units(linked_file).size() >= std::max<size_t>(linked_file.unit_count, 1);
}

std::set<std::string> ObjectIndex::find_missing_stems(const CudaObject& linked_file) const {
  std::set<std::string> stems;
  for (const std::string& name : linked_file.unit_names) {
    if (!by_unit_name_.contains(name)) stems.insert(get_source_stem(name));
  }
  return stems;
}

ObjectProducers ObjectIndex::find_unit_producers(const CudaObject& linked_file) const {
  ObjectProducers signed_producers = remove_vendor_runtimes(linked_file.producers);
  if (!has_every_unit(linked_file)) {
    // On Red Hat's release 8, the system's GCC has the signature of those runtimes.
    if (linked_file.gcc_unit_count > 0 &&
        !std::ranges::contains(signed_producers, HostKind::gcc, &ObjectProducer::kind))
      signed_producers = linked_file.producers;
    ObjectProducers selected = select_producers_by_back_end(linked_file, signed_producers);
    if (linked_file.unit_count > 0 && !selected.empty()) return selected;
    // A unit may be by the GCC of the startup files, and each other signature that of a .cpp file or of the link stub.
    return signed_producers;
  }
  ObjectProducers producers;
  for (const ObjectProducers* unit : find_units(linked_file)) {
    for (const ObjectProducer& producer : *unit) append_unique(producers, producer);
  }
  if (has_every_unit_name(linked_file)) return producers;

  // Another host can give the same fat binary, so each further signature must be that of an object without CUDA.
  for (const ObjectProducer& producer : remove_startup_files(signed_producers)) {
    if (!host_object_signatures_.contains(producer.signature)) append_unique(producers, producer);
  }
  return producers;
}

bool is_nvidia_library(const fs::path& file) {
  constexpr std::array<std::string_view, 12> kPrefixes{"cublas",   "cudnn", "cufft", "cupti",  "curand", "cusolver",
                                                       "cusparse", "nccl",  "npp",   "nvblas", "nvjpeg", "cutensor"};
  std::string name = to_lower_ascii(file.filename().string());
  // The version in the name distinguishes it from a project's own cublas_helpers.dll.
  if (!name.contains(".so.") && !(name.contains("64_") && name.ends_with(".dll"))) return false;
  if (name.starts_with("lib")) name.erase(0, 3);
  return std::ranges::any_of(kPrefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

}  // namespace cudahost
