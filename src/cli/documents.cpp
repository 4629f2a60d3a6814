#include "cli/documents.hpp"

#include "platform/this_process.hpp"

namespace cudahost {

void print_document(const std::string& command, Json fields) {
  fields["version"] = 1;
  fields["command"] = command;
  print(stdout, format_json(fields));
}

}  // namespace cudahost
