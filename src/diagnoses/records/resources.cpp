#include "base/text.hpp"
#include "diagnoses/log/tool_messages.hpp"
#include "diagnoses/records/topics.hpp"

namespace cudahost {
namespace {

// The shell's report of SIGKILL is this word alone, or after the process's number.
bool is_kill_report(const Match& match) {
  const std::string_view before = trim_whitespace(match.get_line_before());
  return match.get_text() == "Killed" && before.size() <= 1 && trim_whitespace(match.get_line_after()).empty();
}

bool names_overlong_path(const Match& match) {
  constexpr size_t kMaxPathLength = 250;
  return match.get_line_after().size() >= kMaxPathLength && match.get_line_after().contains(":");
}

}  // namespace

Diagnoses make_resources_diagnoses() {
  using enum MatchConfidence;
  return {
      {.code = "out-of-memory",
       .title = "The compiler ran out of memory",
       .example = "nvcc error   : 'ptxas' died due to signal 9 (Kill signal)",
       .cause = "The system killed the compiler, which it usually does when memory runs out. One nvcc process can take "
                "several gigabytes, and builds start one for each core.",
       .fix = "Run fewer jobs: `MAX_JOBS=2` for PyTorch, `CMAKE_BUILD_PARALLEL_LEVEL=2` or `-j2` elsewhere. Building "
              "for fewer architectures and without `--threads` also helps.",
       .signatures =
           {{.steps = {"died due to signal 9|Killed signal terminated program|internal compiler error: Killed|"
                       "virtual memory exhausted|cc1plus: out of memory|LLVM ERROR: out of memory|"
                       "catastrophic error: out of memory|fatal : Memory allocation failure|error C1060|error C1076|"
                       "error C1002|terminated with signal 9|unable to execute command: Killed"}},
            {.steps = {"] Error 137|FAILED: [code=137]|FAILED: [code=9]"},
             .confidence = fallback,
             .filter = exclude_following("0|1|2|3|4|5|6|7|8|9")},
            {.steps = {"Killed"}, .confidence = fallback, .filter = is_kill_report}}},
      {.code = "disk-full",
       .title = "The build cannot write its files",
       .example = "fatal error: error writing to /tmp/ccA1b2c3.s: No space left on device",
       .cause = "The disk is full. nvcc writes large intermediate files to the temporary directory, which may be a "
                "small file system of its own.",
       .fix = "Free some space, or point `TMPDIR` (on Windows, `TEMP`) at a larger disk.",
       .signatures = {{.steps = {"No space left on device|There is not enough space on the disk|Disk quota exceeded"},
                       .filter = is_outside_warning},
                      {.steps = {"nvcc fatal : Could not open output file", "tmpxft"},
                       .confidence = fallback,
                       .filter = [](const Match& match) { return !match.get_text().contains('\\'); },
                       .cause = "nvcc's temporary directory does not exist, is not writable or is full.",
                       .fix = "Point `TMPDIR` at a directory that you can write to."}}},
      {.code = "path-too-long",
       .platform = PlatformFilter::on_windows,
       .title = "A path is longer than Windows allows",
       .example = "ninja: error: Stat(build/temp/Release/src/ops.obj): Filename longer than 260 characters",
       .cause = "Many tools stop at 260 characters even if Windows' setting for long paths is on. pip builds in a long "
                "temporary directory, and an object's path repeats the path of its source.",
       .fix = "Build from a clone in a short directory such as `C:\\b`, with `TEMP` and `TMP` set to another.",
       .signatures =
           {{.steps = {"Filename longer than 260 characters|[WinError 206]|exceeds the OS max path limit|"
                       "The filename or extension is too long|must be less than 260 characters|: Filename too long"}},
            // cl.exe prints no name, or a few stray characters.
            {.steps = {"Cannot open compiler generated file:", ": Invalid argument"},
             .max_gap = 3,
             .confidence = symptom},
            {.steps = {"fatal : Could not open output file"}, .confidence = symptom, .filter = names_overlong_path},
            {.steps = {"The command line is too long|error LNK1170"},
             .cause = "A command is longer than cmd.exe or the linker allows.",
             .fix = "Build in a short directory. With CMake and Ninja, set `CMAKE_NINJA_FORCE_RESPONSE_FILE`."}}},
      {.code = "binary-too-large",
       .title = "The program has more code than its format allows",
       .example = "(.text+0x1f): relocation truncated to fit: R_X86_64_PC32 against `.bss'",
       .cause = "Code and data must fit in 2 GiB, and each architecture adds a copy of all device code.",
       .fix = "Build for fewer architectures, and pass `-Xfatbin=-compress-all` to nvcc. For large static arrays, pass "
              "`-mcmodel=medium` to the host compiler.",
       .signatures = {{.steps = {"relocation truncated to fit|relocation R_X86_64_PC32 out of range|error LNK1248|"
                                 "failed to convert GOTPCREL relocation|PC-relative offset overflow"}},
                      {.steps = {"error C1128"},
                       .cause = "The object has more sections than MSVC's default format allows.",
                       .fix = "Pass `/bigobj` to cl.exe, and `-Xcompiler=/bigobj` to nvcc."}}},
      {.code = "compiler-crash",
       .title = "A compiler crashed",
       .example = "nvcc error   : 'cicc' died due to signal 11 (Invalid memory reference)",
       .cause = "The source meets a bug of this release, or the compiler ran out of stack or memory.",
       .fix = "Try another release of the toolkit or the host compiler, which `cudahost install` gets; or compile that "
              "file by itself, with less optimisation.",
       .signatures =
           {{.steps = {"died due to signal 11|died due to signal 6|'cicc' died with status|'ptxas' died with status|"
                       "internal compiler error:|Internal Compiler Error (codegen)|error C1001|"
                       "Internal error: assertion failed"},
             .confidence = symptom},
            {.steps = {"Segmentation fault", "] Error 139"}, .confidence = fallback}},
       .superseded_by = "out-of-memory"},
  };
}

}  // namespace cudahost
