#pragma once

#include <string>

namespace cudahost {

// The text of docs/diagnoses.md.
std::string format_reference_page();

}  // namespace cudahost
