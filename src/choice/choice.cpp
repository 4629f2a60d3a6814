#include "choice/choice.hpp"

namespace cudahost {
namespace {

void update_winner(std::optional<Winner>& winner, const ChoiceEntry& entry, const std::optional<std::string>& value) {
  if (!value || (winner && entry.precedence < winner->precedence)) return;
  winner = Winner{*value, entry.source, entry.precedence};
}

}  // namespace

Choice choose(const ChoiceEntries& entries) {
  Choice choice;
  for (const ChoiceEntry& entry : entries) {
    update_winner(choice.cuda, entry, entry.value.cuda);
    update_winner(choice.host, entry, entry.value.host);
  }
  return choice;
}

}  // namespace cudahost
