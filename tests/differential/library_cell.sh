# shellcheck shell=bash
# shellcheck disable=SC2154 # toolchains.sh and scripts/check-libraries set these variables
# One cell of scripts/check-libraries: a library, a toolkit, a host and a standard.

# Sets what $library needs beyond the common include directory.
configure_library() {
  local root=$native_dependencies
  compile_options=("-I$root/include") runtime_options=() link_inputs=() nvcc_options=() cache_suffix=
  case $library in
    abseil) runtime_options=("-I$root/abseil" -DNOMINMAX) ;;
    cutlass)
      compile_options+=("-I$toolkit_root"/{,targets/x86_64-linux/}include{,/cccl})
      nvcc_options=(--expt-relaxed-constexpr) cache_suffix=_$toolkit_name
      ;;
    eigen | glm) nvcc_options=(--expt-relaxed-constexpr) ;;
    googletest) runtime_options=("-I$root/googletest") ;;
    opencv_core) compile_options+=("-I$root/linux/include") ;;
    protobuf) compile_options+=("-I$root/generated") runtime_options=("-I$root/protobuf/src" -DNOMINMAX -DNOGDI) ;;
  esac
  case $system/$library in
    linux/abseil) link_inputs=(-labsl_{hash,int128,raw_hash_set,raw_logging_internal,throw_delegate}) ;;
    linux/onetbb) link_inputs=(-ltbb) ;;
    linux/opencv_core) link_inputs=(-lopencv_core) ;;
    linux/protobuf) link_inputs=(-lprotobuf-lite) ;;
    linux/pybind11) compile_options+=("-I$root"/linux/include{,/python}) link_inputs=(-lpython) ;;
    windows/onetbb)
      link_inputs=("$root/windows/tbb/Library/lib/tbb12.lib")
      export WINEPATH=$root/windows/tbb/Library/bin
      ;;
    windows/pybind11)
      compile_options+=("-I$root/windows/python/include")
      link_inputs=("$root/windows/python/libs/$(basename "$dependencies"/libraries/windows/python/libs/python3?*.lib)")
      export WINEPATH="$root/windows/python;$root/windows/python/Library/bin" PYTHONHOME=$root/windows/python
      ;;
  esac
  # Debian's libraries depend on others, which a compiler with its own sysroot does not see.
  [[ $system == windows ]] || link_inputs+=("-L$root/linux/lib" -Xlinker --allow-shlib-undefined)
}

# fill_cache NAME COMMAND...: runs COMMAND once in a cache entry, sets $entry, and returns COMMAND's status.
# The name includes a checksum of the inputs, so an edited program is built again.
fill_cache() {
  local checksum
  checksum=$({
    cat "$sources/$library.cu" "$sources/device_check.hpp" "$sources/runtimes/$library.cpp" 2>/dev/null
    declare -f run_host_compiler run_nvcc
    echo "$compiler ${compile_options[*]} ${runtime_options[*]} ${link_inputs[*]} ${nvcc_options[*]}"
  } | sed "s|${native_dependencies//\\/\\\\}||g" | cksum)
  entry=$cache_directory/${1//\//_}_${checksum%% *}
  mkdir -p "$entry"
  (
    cd "$entry" && flock 9 || exit
    # A rerun retries failures, which a timeout or a missing package may have caused.
    if [[ ! -e status || ($(<status) != 0 && status -ot $start_marker) ]]; then
      "${@:2}" &>log
      echo $? >status
    fi
    exit "$(<status)"
  ) 9>"$entry/lock"
}

# Copies the library's compiled sources, if it has any, into the working directory, and sets $runtime_objects.
add_runtime() {
  local entry
  runtime_objects=()
  [[ -e $sources/runtimes/$library.cpp ]] || return 0
  fill_cache "runtime_${library}_${host_name}_$standard" \
    run_host_compiler "$standard" "${compile_options[@]}" "${runtime_options[@]}" \
    -c "$native_sources/runtimes/$library.cpp" ||
    { cat "$entry/log"; return 1; }
  runtime_objects=("runtime.$object_suffix")
  ln -sf "$entry/$library.$object_suffix" "${runtime_objects[0]}"
}

# build_and_run cpp|cu: returns 1 if the build fails, and 2 if the program does.
build_and_run() {
  local build=(run_nvcc "$standard" "${nvcc_options[@]}")
  [[ $1 == cu ]] || build=(run_host_compiler "$standard")
  rm -f program.exe output
  cp "$sources/$library.cu" "$library.$1"
  cp "$sources/device_check.hpp" .
  add_runtime || return 1
  "${build[@]}" "${compile_options[@]}" -o program.exe "$library.$1" "${runtime_objects[@]}" "${link_inputs[@]}" ||
    return 1
  run_program ./program.exe >output || { echo "error: the program exited with status $?"; return 2; }
  [[ -s output ]] || { echo "error: the program printed nothing"; return 2; }
}

# Prints the verdict, a tab and its reason. The working directory is the cell's.
judge_cell() {
  local entry status=0 verdict=DIFFERENT reason
  configure_library
  if ! fill_cache "cpp_${library}_${host_name}_$standard$cache_suffix" build_and_run cpp; then
    cp "$entry/log" cpp.log
    printf 'excluded\tthe .cpp fails: %s\n' "$(print_first_error cpp.log)"
    return
  fi
  cp "$entry/output" expected
  build_and_run cu &>log || status=$?
  case $status in
    0)
      cmp -s expected output && printf 'pass\t%s\n' "$(grep -a '^device: ' log)" && return
      reason=$(diff expected output | grep -a '^[<>]' | head -n 4 | paste -sd' ' | cut -c1-160)
      ;;
    1) verdict=FAIL reason=$(print_first_error log) ;;
    *) reason=$(tail -n 2 log | paste -sd' ' | cut -c1-160) ;;
  esac

  local host_name=$control_host
  select_pair "$toolkit_name" "$control_host"
  if ! fill_cache "control_${library}_${system}_${toolkit_name}_$standard" build_and_run cu; then
    cp "$entry/log" control.log
    # A control that stops with an error does not excuse a silent difference.
    [[ $verdict == DIFFERENT && $(<"$entry/status") == 1 ]] ||
      verdict=excluded reason="the control fails: $(print_first_error control.log)"
  elif ((status == 0)) && cmp -s "$entry/output" output; then
    verdict=excluded reason="the control differs in the same way: $reason"
  fi
  printf '%s\t%s\n' "$verdict" "$reason"
}
