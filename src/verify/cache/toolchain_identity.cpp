#include "verify/cache/toolchain_identity.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/parallel.hpp"
#include "platform/files.hpp"
#include "verify/cache/disk_state.hpp"

namespace cudahost {
namespace {

Strings hash_programs(const Paths& programs, const fs::path& hash_cache_directory) {
  ProbeCache hash_cache(hash_cache_directory);
  Strings digests(programs.size());
  run_in_parallel(programs.size(), get_processor_count(), [&](size_t index) {
    const fs::path& program = programs[index];
    digests[index] = hash_cache.get_or_compute("digest of " + program.string(), {program},
                                               [&] { return hash_file_content(program); });
  });
  hash_cache.save();
  return digests;
}

}  // namespace

Paths list_toolchain_programs(const Machine& machine, const Toolchain& toolchain) {
  const fs::path bin = resolve_path(toolchain.toolkit.nvcc).parent_path();
  Paths programs{toolchain.toolkit.nvcc, bin / "nvcc.profile", bin / "crt" / "link.stub", toolchain.host.compiler};
  for (const char* name : {"cudafe++", "ptxas", "fatbinary", "nvlink", "cicc", "../nvvm/bin/cicc"}) {
    programs.push_back(normalize_path(bin / machine.get_program_name(name)));
  }
  append(programs, list_directory(bin.parent_path() / "nvvm" / "libdevice"));
  // Clang and Intel's compilers read options from such files beside them.
  std::ranges::copy_if(list_directory(toolchain.host.compiler.parent_path()), std::back_inserter(programs),
                       [](const fs::path& file) { return file.extension() == ".cfg"; });
  if (const auto compiler = toolchain.msvc.and_then([](const Msvc& msvc) { return msvc.find_compiler(); })) {
    for (const char* name : {"cl.exe", "c1.dll", "c1xx.dll", "c2.dll"})
      programs.push_back(compiler->parent_path() / name);
  }
  return programs;
}

std::string hash_toolchain(const Machine& machine, const HostInvocation& invocation,
                           const fs::path& hash_cache_directory) {
  const Toolchain& toolchain = invocation.toolchain;
  // The shim's path covers its own content, and the name distinguishes the compilers that one wrapper script may start.
  Strings parts{toolchain.toolkit.nvcc.string(), invocation.ccbin.string(), toolchain.name()};
  append(parts, invocation.nvcc_options);
  if (machine.windows) append(parts, hash_programs(list_toolchain_programs(machine, toolchain), hash_cache_directory));
  return hash_bytes(join_strings(parts, "\n"));
}

}  // namespace cudahost
