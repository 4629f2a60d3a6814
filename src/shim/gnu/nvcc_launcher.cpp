#include "shim/gnu/nvcc_launcher.hpp"

#include <algorithm>

#include "base/quoting.hpp"
#include "platform/files.hpp"

namespace cudahost {
namespace {

// A variable, unlike an option, is harmless to tools that replay nvcc's dry run.
constexpr const char* kAddedStandardVariable = "CUDAHOST_ADDED_STANDARD";

// Every spelling of the shim's -ccbin contains the hash that ends its directory's name.
constexpr const char* kLauncherScript = R"sh(#!/bin/sh
# Written by cudahost. Gives nvcc the host compiler's default standard unless the command names one.
set -f
unset {variable}
shim="{shim}"
arguments=" ${{NVCC_PREPEND_FLAGS-}} $* ${{NVCC_APPEND_FLAGS-}}"
read_files() {{
  for file in $(printf '%s\n' "$1" | tr , ' '); do [ ! -f "$file" ] || arguments="$arguments $(tr '\n\t' '  ' <"$file")"; done
}}
previous=
for argument in $arguments; do
  case $previous in -optf | --options-file) read_files "$argument" ;; esac
  case $argument in -optf=* | --options-file=*) read_files "${{argument#*=}}" ;; esac
  previous=$argument
done
case $arguments in
  *[\ ,=\"\']-std[\ =]* | *[\ ,=\"\']--std[\ =]* | *[\ ,=\"\']-ansi*) ;;
  *"${{shim##*-}}"*)
    export {variable}=-std=c++{year}
    set -- -std=c++{year} "$@"
    ;;
esac
exec {nvcc} "$@"
)sh";

}  // namespace

fs::path add_nvcc_launcher(Shim& shim, const Toolkit& toolkit, int year) {
  // Build scripts derive the toolkit's root from the path of nvcc.
  const fs::path mirror = "cuda";
  shim.links[mirror / kMirroredRootLink] = toolkit.root;
  for (const fs::path& child : list_directory(toolkit.root)) {
    if (child.filename() != "bin") shim.links[mirror / child.filename()] = child;
  }
  // The directory goes on PATH, and the toolkit's own may also contain a compiler or a Python.
  for (const char* name :
       {"bin2c", "crt", "cu++filt", "cuobjdump", "fatbinary", "nvdisasm", "nvlink", "nvprune", "ptxas"}) {
    const fs::path target = toolkit.nvcc.parent_path() / name;
    if (fs::exists(target)) shim.links[mirror / "bin" / name] = target;
  }
  fs::path launcher = mirror / "bin" / "nvcc";
  shim.files[launcher] = fmt::format(fmt::runtime(kLauncherScript), fmt::arg("variable", kAddedStandardVariable),
                                     fmt::arg("shim", ShimStore::kDirectoryPlaceholder), fmt::arg("year", year),
                                     fmt::arg("nvcc", quote_for_shell(toolkit.nvcc.string())));
  return launcher;
}

bool remove_added_standard(Strings& arguments, const Environment& environment) {
  const std::string added = environment.get(kAddedStandardVariable);
  const auto found = std::ranges::find(arguments, added);
  if (added.empty() || found == arguments.end()) return false;
  arguments.erase(found);
  return true;
}

}  // namespace cudahost
