# shellcheck shell=bash
# shellcheck disable=SC2034 # the scripts that source this file read its variables
# Builds and runs one program as .cpp with a host compiler, or as .cu through cudahost, on Linux or under Wine.

readonly timeout_seconds=900

exit_with_error() {
  echo "${0##*/}: $*" >&2
  exit 2
}

# select_system EXECUTABLE STATE_DIRECTORY
select_system() {
  [[ -f $1 ]] || exit_with_error "the executable '$1' does not exist"
  executable=$(realpath "$1")
  if [[ $executable == *.exe ]]; then
    [[ -d ${CUDAHOST_TEST_WINEPREFIX-} ]] || exit_with_error "CUDAHOST_TEST_WINEPREFIX must name a Wine prefix"
    export WINEPREFIX=$CUDAHOST_TEST_WINEPREFIX WINEDEBUG=-all WINEDLLOVERRIDES=winedbg.exe=d
    unset CUDA_HOME
    # docs/testing.md says why addresses must not be random.
    system=windows control_host=msvc object_suffix=obj launcher=(setarch -R wine)
  else
    [[ -d ${CUDAHOST_TEST_LINUX_LAB-} ]] || exit_with_error "CUDAHOST_TEST_LINUX_LAB must name a lab directory"
    system=linux control_host=g++-12 object_suffix=o launcher=()
  fi
  mkdir -p "$2"
  CUDAHOST_HOME=$(get_native_path "$2")
  export CUDAHOST_HOME
}

get_native_path() {
  if [[ $system == linux ]]; then realpath -m "$1"; else launch winepath -w "$(realpath -m "$1")" | tr -d '\r'; fi
}

launch() { timeout --foreground "$timeout_seconds" "${launcher[@]}" "$@" </dev/null; }

# find_toolkit VERSION|PATH: prints the value for --cuda.
find_toolkit() {
  local root
  [[ $system == windows || $1 == */* ]] && echo "$1" && return
  while read -r root; do
    [[ $("$root/bin/nvcc" --version) == *"release $1,"* ]] && echo "$root" && return
  done <"$CUDAHOST_TEST_LINUX_LAB/toolkits"
  exit_with_error "the lab has no toolkit '$1'"
}

# find_host NAME[-MAJOR_VERSION]|PATH: prints the value for --host.
find_host() {
  local path name
  [[ $system == windows || $1 == */* ]] && echo "$1" && return
  while read -r path; do
    name=$(sed -E 's|.*/||; s/-[0-9]+$//; s/.*-//' <<<"$path")
    [[ $1 == "$name" || $1 == "$name-$("$path" -dumpversion | cut -d. -f1)" ]] && echo "$path" && return
  done <"$CUDAHOST_TEST_LINUX_LAB/hosts"
  exit_with_error "the lab has no host '$1'"
}

# select_pair TOOLKIT HOST: sets the pair that the functions below use.
declare -A known_pairs
select_pair() {
  [[ ${known_pairs[$1 $2]-} ]] || known_pairs[$1 $2]=$(describe_pair "$1" "$2") || exit 2
  IFS=$'\t' read -r toolkit host toolkit_root compiler compiler_option <<<"${known_pairs[$1 $2]}"
}

describe_pair() {
  local toolkit host root compiler option='' description
  toolkit=$(find_toolkit "$1") && host=$(find_host "$2") || return
  root=$toolkit compiler=$host
  if [[ $system == windows ]]; then
    description=$(launch "$executable" env --cuda "$toolkit" --host "$host" --json | tr -d '\r' | sed 's|\\\\|/|g')
    root=$(sed -n 's/^ *"root": "\(.*\)".*/\1/p' <<<"$description")
    compiler=$(sed -n 's/^ *"compiler": "\(.*\)".*/\1/p' <<<"$description")
    [[ $root && $compiler ]] || exit_with_error "cudahost does not accept toolkit '$1' with host '$2': $description"
  elif ! "$host" -x c++ -E - <<<'#include <cstddef>' &>/dev/null; then
    # icpx looks for the C++ library beside the first g++ on PATH, which may be a wrapper.
    option=--gcc-toolchain=/usr
  fi
  printf '%s\t' "$toolkit" "$host" "$root" "$compiler" "$option"
}

run_in_pair() { launch "$executable" exec --cuda "$toolkit" --host "$host" -- "$@"; }

# run_host_compiler STANDARD ARGUMENT...: the compiler itself, not its shim.
run_host_compiler() {
  if [[ $system == windows ]]; then
    # exec provides INCLUDE and LIB.
    run_in_pair "$compiler" -nologo "-std:c++$1" -EHsc -Od -Zc:__cplusplus "${@:2}"
  else
    launch "$compiler" ${compiler_option:+"$compiler_option"} "-std=c++$1" -O0 -pthread "${@:2}"
  fi
}

# run_nvcc STANDARD ARGUMENT...
run_nvcc() {
  local options=()
  [[ $system == linux ]] || options=(-Xcompiler '-EHsc,-Zc:__cplusplus')
  run_in_pair nvcc "-std=c++$1" -O0 -arch=sm_90 "${options[@]}" "${@:2}"
}

# run_program PATH: prints its output with Unix line endings.
run_program() {
  local library_path=${LD_LIBRARY_PATH-}
  [[ $system == windows ]] || library_path=${compiler%/*}/../lib${library_path:+:$library_path}
  # Under Wine an embedded Python aborts unless standard error is a pipe too.
  { LD_LIBRARY_PATH=$library_path launch "$1" 2>&1 >&3 | tr -d '\r' >&2; } 3>&1 | tr -d '\r'
}

# print_first_error LOG
print_first_error() {
  { grep -aiE -m1 'error[ :]|fault|undefined' "$1" || tail -n 1 "$1"; } | tr -d '\r' |
    sed -E 's|^[^ ]*[/\\]||' | cut -c1-160
}
