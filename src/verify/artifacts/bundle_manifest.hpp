#pragma once

#include "verify/built_sample.hpp"

// A bundle is a directory of built programs with their data and libraries, to run on a machine without a compiler.
namespace cudahost {

inline constexpr const char* kBundleManifestName = "cudahost-bundle.json";

struct BundleManifest {
  Report report;         // without samples
  BuiltSamples samples;  // each program's path is relative to the bundle
};

bool is_bundle(const fs::path& directory);

// Rejects a malformed manifest, and one for another system than `machine`.
BundleManifest read_bundle_manifest(const Machine& machine, const fs::path& directory);
void write_bundle_manifest(const Machine& machine, const fs::path& directory, BundleManifest manifest);

}  // namespace cudahost
