#pragma once

#include <random>
#include <string>

#include "base/text.hpp"

namespace cudahost::tests {

// The same seed gives the same texts on every system.
class RandomText {
 public:
  explicit RandomText(unsigned seed) : engine_(seed) {}

  size_t draw_index(size_t limit) { return engine_() % limit; }
  std::string pick_random(const Strings& choices) { return choices[draw_index(choices.size())]; }

  std::string concatenate_random(const Strings& pieces, size_t max_count) {
    std::string text;
    for (size_t count = draw_index(max_count + 1); count > 0; --count) text += pick_random(pieces);
    return text;
  }

  // Mostly characters that are syntax in XML, MSBuild or a shell.
  std::string make_random_text() {
    static const Strings pieces{"a",  "Z",  "7", " ", "\\",  "\"",  "'",     "`",      "$",      "@",
                                "%",  ";",  "*", "?", "&",   "<",   ">",     "(",      ")",      "[",
                                "]",  "^",  "!", "|", "#",   ",",   "=",     "/",      "--",     "$(",
                                "%(", "@(", "{", "}", "%41", "]]>", "&amp;", "\u00e9", "\u65e5", "\U0001F600"};
    return concatenate_random(pieces, 12);
  }

 private:
  std::mt19937 engine_;
};

}  // namespace cudahost::tests
