#include "base/option_values.hpp"
#include "diagnoses/records/topics.hpp"
#include "diagnoses/resolved_build.hpp"
#include "shim/msvc/options.hpp"

namespace cudahost {
namespace {

void check_host_option_unsupported(const ResolvedBuild& resolved, FaultList& faults) {
  if (!resolved.toolchain || !resolved.uses_cudahost || !is_clang_cl_based(resolved.toolchain->host.kind)) return;
  for (const std::string& list : find_option_values(resolved.nvcc_flags, {"-Xcompiler", "--compiler-options"})) {
    for (const std::string_view argument : split(list, " ,")) {
      const auto option = parse_cl_option(Strings{std::string(argument)});
      if (!option || option->treatment != ClOptionTreatment::unsupported) continue;
      faults.add_error(fmt::format("it passes {} to {}", argument, resolved.toolchain->host.name()));
    }
  }
}

}  // namespace

Diagnoses make_bridge_diagnoses() {
  return {
      {.code = "layout-mismatch",
       .title = "The host and the device lay a type out differently",
       .example = "error: static assertion failed: cudahost: the host and the device disagree on the layout of "
                  "parameter 1 of the kernel scale: on the device its size is 36",
       .cause = "The kernel would read other bytes than the host wrote. The usual causes are a member under `#ifdef "
                "__CUDA_ARCH__`, an option such as `-fshort-enums` that only the host gets, and on Windows a class "
                "with several empty bases or a virtual base.",
       .fix = "Give the type the same members in both passes and remove the option. On Windows, mark a class that has "
              "several empty bases `__declspec(empty_bases)`.",
       .signatures = {{.steps = {"the host and the device disagree on the layout of"}}}},
      {.code = "dialect-mismatch",
       .platform = PlatformFilter::on_windows,
       .title = "nvcc's front end has another dialect than the host",
       .example = "error: static assertion failed with \"cudahost: nvcc's front end has another dialect than the host: "
                  "give nvcc -Xcudafe --unsigned_chars\"",
       .cause = "nvcc does not tell its front end about `/J` or `/Zc`, and with `--use-local-env` a bare `-ccbin` "
                "loses the options that cudahost adds.",
       .fix = "Add the `-Xcudafe` option that the message names to nvcc's options.",
       .signatures = {{.steps = {"front end has another dialect than the host: give"}}}},
      {.code = "host-option-unsupported",
       .platform = PlatformFilter::on_windows,
       .title = "The host does not implement one of cl.exe's options",
       .example = "cudahost: error: clang-cl does not implement the cl.exe option /Qspectre: remove it from the host "
                  "compiler's options",
       .cause = "The option changes the program or requests an output file, and clang-cl would ignore it.",
       .fix = "Remove the option from `-Xcompiler`, or set `CudaHostEnabled` to `false` for the files that need it.",
       .signatures = {{.steps = {"does not implement the cl.exe option"}}},
       .check = check_host_option_unsupported},
      {.code = "shim-not-on-path",
       .platform = PlatformFilter::on_windows,
       .title = "nvcc cannot find cudahost's shim",
       .example = "nvcc fatal   : Cannot find compiler 'cudahost-cl.exe' in PATH",
       .cause = "The build was configured under `cudahost exec` and runs outside it. With `--use-local-env`, or with "
                "the `--dryrun` of a compiler cache, nvcc looks for the shim on PATH.",
       .fix = "Run the build under `cudahost exec` too, with the same options.",
       .signatures = {{.steps = {"Cannot find compiler 'cudahost-cl.exe' in PATH"}}}},
      {.code = "no-device-code",
       .title = "A kernel reaches a builtin that only the host has",
       .example = "ptxas fatal   : Unresolved extern function "
                  "'_Z48__builtin_powi_has_no_device_code_at_a_cu_line_9IJfiEEdDpT_'",
       .cause = "A function for both host and device calls a builtin or an `asm` statement of the host's. The symbol "
                "names it, with its file and line.",
       .fix = "Call CUDA's function in its place under `#ifdef __CUDA_ARCH__`.",
       .signatures = {{.steps = {"Unresolved extern function|Undefined reference to", "_has_no_device_code_at_"},
                       .max_gap = 100}}},
      {.code = "attribute-unsupported",
       .platform = PlatformFilter::on_windows,
       .title = "nvcc's front end cannot follow one of clang's attributes",
       .example = "wire.h(2): error: nvcc's front end on Windows cannot follow the attribute 'mode' here",
       .cause = "The attribute changes a type, and the front end on Windows has nothing with the same meaning.",
       .fix = "Use `alignas`, `#pragma pack` or a fixed-width type, or keep that header out of `.cu` files.",
       .signatures = {{.steps = {"front end on Windows cannot follow"}}}},
  };
}

}  // namespace cudahost
