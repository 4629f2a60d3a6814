#pragma once

#include "base/json.hpp"
#include "shim/invocation_report.hpp"

namespace cudahost {

// Prints `fields` as the document of `command`, with the format's version.
void print_document(const std::string& command, Json fields);

}  // namespace cudahost
