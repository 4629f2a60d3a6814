#pragma once

#include <optional>
#include <string>
#include <string_view>

// Gives nvcc's front end and the host different text for the same declarations. The host's text travels through the
// front end inside a pragma, so the two steps share no state and a compiler cache may run them separately.
namespace cudahost {

// Returns whole lines for namespace scope, which the front end reads as `front_end_text` and the host as `host_text`.
std::string attach_host_text(std::string_view front_end_text, std::string_view host_text);

// In the front end's output, replaces the translation of each `front_end_text` with its `host_text`.
// Returns nothing when there is none. Fails when the front end has lost or reordered one of the pragmas.
std::optional<std::string> restore_host_text(std::string_view generated);

}  // namespace cudahost
