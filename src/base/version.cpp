#include "base/version.hpp"

#include <algorithm>
#include <charconv>

#include "base/text.hpp"

namespace cudahost {

std::optional<Version> Version::parse(std::string_view text) {
  if (text.empty() || text.starts_with('.') || text.ends_with('.') || text.contains("..")) return std::nullopt;
  Version version;
  for (const std::string_view field : split(text, ".")) {
    int part = 0;
    const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), part);
    if (error != std::errc() || end != field.data() + field.size() || field.starts_with('-')) return std::nullopt;
    version.parts_.push_back(part);
  }
  return version;
}

Version Version::find_in(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
  text = text.substr(0, text.find_first_not_of("0123456789."));
  return parse(text.substr(0, text.find_last_not_of('.') + 1)).value_or(Version());
}

bool Version::starts_with(const Version& prefix) const {
  for (size_t index = 0; index < prefix.parts_.size(); ++index) {
    if ((*this)[index] != prefix[index]) return false;
  }
  return true;
}

std::string Version::text() const {
  Strings fields;
  for (const int part : parts_) fields.push_back(std::to_string(part));
  return join_strings(fields, ".");
}

std::strong_ordering Version::operator<=>(const Version& other) const {
  for (size_t index = 0; index < std::max(parts_.size(), other.parts_.size()); ++index) {
    if ((*this)[index] != other[index]) return (*this)[index] <=> other[index];
  }
  return std::strong_ordering::equal;
}

}  // namespace cudahost
