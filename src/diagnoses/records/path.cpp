#include <algorithm>

#include "diagnoses/fixes.hpp"
#include "diagnoses/records/topics.hpp"
#include "diagnoses/resolved_build.hpp"

namespace cudahost {
namespace {

// Where the non-ASCII characters are.
constexpr std::string_view kInPath = "path";
constexpr std::string_view kInTemporaryDirectory = "temporary";
constexpr std::string_view kInPtx = "ptx";

// Windows writes a question mark for a character that its code page lacks.
bool names_non_ascii_path(const Match& match) {
  const std::string_view text = match.get_text_past_first_step();
  const size_t drive = std::min(text.find(":\\"), text.find(":/"));
  return drive != std::string_view::npos && (!is_ascii(text.substr(drive)) || text.substr(drive).contains('?'));
}

// ptxas often prints the temporary directory's 8.3 name, so the long one is only in a nearby command.
void read_nearby_non_ascii_path(const Match& match, BuildInfo& build_info) {
  const std::string text =
      std::string(match.get_text_before(2000)).append(match.get_text()).append(match.get_text_after(4000));
  for (const std::string_view token : split(text, "\"'\t\r\n:")) {
    const size_t start = token.find_first_of("/\\");
    const size_t end = token.find_last_of("/\\.");
    if (start != std::string_view::npos && !is_ascii(token.substr(start, end - start))) build_info.subject = kInPath;
  }
}

// The projects of a solution share this directory, and so share one finding.
fs::path find_outermost_non_ascii_directory(fs::path directory) {
  while (directory.has_relative_path() && !is_ascii(directory.parent_path().string()))
    directory = directory.parent_path();
  return directory;
}

void report_if_non_ascii(const fs::path& directory, std::string_view subject, FaultList& faults) {
  if (!is_ascii(directory.string()))
    faults.add_warning(fmt::format("nvcc will work in {}", directory)).subject = subject;
}

void check_non_ascii_path(const ResolvedBuild& resolved, FaultList& faults) {
  if (!resolved.is_local_windows()) return;
  report_if_non_ascii(resolved.context.get_machine().get_directory("TEMP"), kInTemporaryDirectory, faults);
  report_if_non_ascii(find_outermost_non_ascii_directory(resolved.build.file.parent_path()), kInPath, faults);
}

void advise_non_ascii_path(const DiagnosticContext& context, Finding& finding) {
  if (context.build_info.subject == kInTemporaryDirectory) {
    finding.causes = {"The temporary directory's path is not ASCII, so nvcc cannot find its own files there."};
    finding.fixes = {{"Give nvcc the directory's short name", make_exec_command({})},
                     {"Point `TEMP` and `TMP` at a directory whose path is ASCII."}};
  } else if (context.build_info.subject == kInPtx) {
    finding.causes = {"`--source-in-ptx` copied a comment or a string that is not ASCII into the PTX.",
                      std::string(finding.diagnosis->cause)};
    finding.fixes = {{"Build without `--source-in-ptx`, which Visual Studio calls Interleave source in PTX."},
                     {std::string(finding.diagnosis->fix)}};
  }
}

}  // namespace

Diagnoses make_path_diagnoses() {
  return {
      {.code = "non-ascii-path",
       .title = "nvcc probably met a path that is not ASCII",
       .example = "ptxas C:/Users/Ren\xC3\xA9/AppData/Local/Temp/tmpxft_1.ptx, line 9; fatal   : Parsing error near "
                  "'.': syntax error",
       .cause = "nvcc writes the names of source and temporary files into PTX, which must be ASCII. On Windows it also "
                "passes them to its tools in a code page that may lack their characters.",
       .fix = "Move the sources to a directory whose path is ASCII, and point `TEMP` and `TMP` (on Linux, `TMPDIR`) at "
              "another.",
       .signatures = {{.steps = {"ptxas", "Parsing error near"},
                       .max_gap = 400,
                       .confidence = MatchConfidence::symptom,
                       .read = read_nearby_non_ascii_path},
                      {.steps = {"Unexpected non-ASCII character encountered on line"},
                       .confidence = MatchConfidence::symptom,
                       .subject = kInPtx},
                      {.steps = {"Could not open input file|Could not open output file", "tmpxft"},
                       .confidence = MatchConfidence::symptom,
                       .filter = names_non_ascii_path,
                       .subject = kInTemporaryDirectory},
                      {.steps = {"c1xx", "C1083", ".cu:"},
                       .confidence = MatchConfidence::symptom,
                       .filter = names_non_ascii_path,
                       .subject = kInPath}},
       .is_ruled_out = [](const BuildInfo& build_info, MatchConfidence) { return build_info.subject.empty(); },
       .check = check_non_ascii_path,
       .advise = advise_non_ascii_path},
  };
}

}  // namespace cudahost
