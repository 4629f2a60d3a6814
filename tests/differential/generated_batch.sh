# shellcheck shell=bash
# shellcheck disable=SC2154 # toolchains.sh and scripts/check-generated set these variables
# One batch of scripts/check-generated. The working directory is the batch's.

# Each verdict is a line of the file `verdicts`: the seed, the verdict and its reason, separated by tabs.
# record_verdicts VERDICT: reads lines of a seed and a reason.
record_verdicts() { sed -E "s/^([0-9]+) /\1\t$1\t/" >>verdicts; }

# write_batch FILE SEED...
write_batch() {
  local seed
  {
    echo '#include "generated_prelude.hpp"'
    for seed in "${@:2}"; do echo "#include \"seed_$seed.hpp\""; done
    printf '#ifdef __CUDA_ARCH__\n#include "assertions.hpp"\n#endif\nint main() {\n'
    for seed in "${@:2}"; do echo "  seed_${seed}_program::print_values();"; done
    printf '  return report_device_status();\n}\n'
  } >"$1"
}

# write_assertions SEED...: the device pass asserts the constants that the .cpp printed, until one of a program fails.
write_assertions() {
  awk -v seeds="$*" '
    BEGIN { for (count = split(seeds, list); count > 0; --count) is_active[list[count]] = 1 }
    FILENAME == "verdicts" { is_active[$1] = 0; next }
    is_active[$1] && $2 == "constant" {
      printf "static_assert(seed_%s_program::%s == %sULL, \"device differs %s %s is not %s\");\n",
        $1, $3, $4, $1, $3, $4
    }' verdicts cpp.output >assertions.hpp
}

# build_batch cpp|cu SEED...
build_batch() {
  local options=()
  write_batch "batch.$1" "${@:2}"
  if [[ $1 == cpp ]]; then
    run_host_compiler "$standard" -w "${error_limit_option[@]}" -o cpp.exe batch.cpp
  else
    write_assertions "${@:2}"
    ((${#error_limit_option[@]} == 0)) || options=(-Xcompiler "${error_limit_option[0]}")
    run_nvcc "$standard" -w -Xcudafe --error_limit=100000 "${options[@]}" --keep -o cu.exe batch.cu
  fi &>build.log
}

# Prints the seed and the first error of each program that build.log blames. An error in a shared template names its
# program on a following line.
find_errors() {
  tr -d '\r' <build.log | awk '
    /assertions\.hpp.*device differs/ { message = ""; next }
    /(error|fatal)( [A-Z]*#?[0-9]+(-D)?)? *:|undefined reference|unresolved external/ { message = $0 }
    message != "" && match($0, /seed_[0-9]+[._]/) {
      seed = substr($0, RSTART + 5, RLENGTH - 6)
      sub(/^[^ ]*seed_[0-9]+\.hpp[^ ]* /, "", message)
      if (!is_reported[seed]++) print seed, substr(message, 1, 160)
      message = ""
    }'
}

# check_batch cpp|cu VERDICT SEED...: builds and runs the programs, and appends their output to cpp.output or cu.output.
# A program that stops the build gets VERDICT, and the others are built again.
check_batch() {
  local language=$1 verdict=$2 seeds=("${@:3}") remaining half previous_failures=
  until build_batch "$language" "${seeds[@]}"; do
    cat build.log >>"$language.log"
    find_errors >errors
    sed -n 's/.*assertions\.hpp.*error.*device differs \([0-9]* [^"]*\).*/\1/p' build.log >failed_assertions
    record_verdicts "$verdict" <errors
    record_verdicts "device differs" <failed_assertions
    mapfile -t remaining < <(printf '%s\n' "${seeds[@]}" | grep -vxFf <(cut -d' ' -f1 errors))
    ((${#remaining[@]})) || return 0
    if ((${#remaining[@]} == ${#seeds[@]})) &&
      [[ ! -s failed_assertions || $(<failed_assertions) == "$previous_failures" ]]; then
      # A crash names no program.
      half=$((${#seeds[@]} / 2))
      ((half)) || { record_verdicts "$verdict" <<<"${seeds[0]} $(print_first_error build.log)"; return; }
      check_batch "$language" "$verdict" "${seeds[@]:0:half}"
      check_batch "$language" "$verdict" "${seeds[@]:half}"
      return
    fi
    seeds=("${remaining[@]}") previous_failures=$(<failed_assertions)
  done
  run_program "./$language.exe" >>"$language.output" 2>run.log
  [[ $language == cu ]] || return 0
  sed -n 's/^device differs //p' run.log | record_verdicts "device differs"
  grep '^device: ' run.log >>device_status
  find_empty_kernels "${seeds[@]}" | record_verdicts "device differs"
}

# find_empty_kernels SEED...: nvcc silently drops a kernel's body when it calls a function that the device lacks.
find_empty_kernels() {
  local seed storing_seeds
  storing_seeds=$(awk '
    /\.(entry|func) / { seed = /\.entry / && match($0, /seed_[0-9]+_/) ? substr($0, RSTART + 5, RLENGTH - 6) : "" }
    seed != "" && /st\.global/ { printf " %s ", seed; seed = "" }' batch.ptx)
  for seed; do
    [[ $storing_seeds != *" $seed "* ]] && grep -q __global__ "seed_$seed.hpp" && echo "$seed the kernel stores nothing"
  done
}

# Prints each seed of cpp.output whose values are missing from cu.output or differ there.
find_host_differences() {
  awk '
    FILENAME == "cu.output" { actual[$1, $3] = $4; next }
    ($4 "") != (actual[$1, $3] "") {
      print $1, $3, "is", (actual[$1, $3] == "" ? "missing" : actual[$1, $3]), "in the .cu and", $4, "in the .cpp"
    }' cu.output cpp.output
}

# judge_batch SEED...: prints each program's seed, category, verdict and reason.
judge_batch() {
  local valid_seeds seed category
  "$generator" "$@" || return
  touch verdicts cpp.output cu.output
  check_batch cpp invalid "$@"
  mapfile -t valid_seeds < <(cut -d' ' -f1 cpp.output | uniq)
  ((${#valid_seeds[@]} == 0)) || check_batch cu stopped "${valid_seeds[@]}"
  find_host_differences | record_verdicts "host differs"
  printf '%s \n' "${valid_seeds[@]}" | record_verdicts same
  printf '%s the .cpp printed nothing\n' "$@" | record_verdicts "not run"
  # The intermediate files of --keep are large.
  rm -f batch.{*.ii,cudafe1.*}
  for seed; do read -r _ category <"seed_$seed.hpp" && echo "$seed"$'\t'"$category"; done | awk -F'\t' -v OFS='\t' '
    BEGIN { for (count = split("not run,same,device differs,host differs,stopped,invalid", names, ","); count; --count)
              priority[names[count]] = count }
    FILENAME != "verdicts" { print $1, $2, verdict[$1], reason[$1]; next }
    priority[$2] > priority[verdict[$1]] { verdict[$1] = $2; reason[$1] = $3 }' verdicts -
}
