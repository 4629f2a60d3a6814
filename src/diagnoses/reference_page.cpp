#include "diagnoses/reference_page.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "diagnoses/catalogue.hpp"

namespace cudahost {
namespace {

// Markdown would read <cmath> as a tag.
std::string format_markdown_title(const Diagnosis& diagnosis) {
  return replace_all(diagnosis.title, "<cmath>", "`<cmath>`");
}

std::string_view get_platform_name(PlatformFilter platform) {
  if (platform == PlatformFilter::anywhere) return "both";
  return platform == PlatformFilter::on_windows ? "Windows" : "Linux";
}

std::string format_reference_section(const Diagnosis& diagnosis) {
  const std::string example = diagnosis.example.empty() ? " No tool reports it; `doctor` does."
                                                        : fmt::format("\n\n```text\n{}\n```", diagnosis.example);
  return fmt::format("\n## {}\n\n{}.{}\n\n{}\n\n**Fix:** {}\n", diagnosis.code, format_markdown_title(diagnosis),
                     example, diagnosis.cause, diagnosis.fix);
}

}  // namespace

std::string format_reference_page() {
  std::string page =
      "# Diagnoses\n\n"
      "Every failure that `explain`, `doctor`, `verify` and `apply` can name. `--json` gives the code as "
      "`findings[].code`.\nThe fixes here are the general ones: a report fits them to the machine or to the log. "
      "[doctor.md](doctor.md) has the commands.\n\n"
      "`cudahost explain --codes > docs/diagnoses.md` writes this page from the records in `src/diagnoses/records`.\n\n"
      "| Code | System | `doctor` checks it | Failure |\n|---|---|---|---|\n";
  for (const Diagnosis& diagnosis : get_catalogue()) {
    page += fmt::format("| [`{0}`](#{0}) | {1} | {2} | {3} |\n", diagnosis.code, get_platform_name(diagnosis.platform),
                        diagnosis.check != nullptr ? "yes" : "no", format_markdown_title(diagnosis));
  }
  for (const Diagnosis& diagnosis : get_catalogue()) page += format_reference_section(diagnosis);
  return page;
}

}  // namespace cudahost
