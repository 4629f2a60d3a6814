#pragma once

#include <compare>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cudahost {

class Version {
 public:
  Version() = default;
  Version(std::initializer_list<int> parts) : parts_(parts) {}

  // The whole text must be numbers joined by dots.
  static std::optional<Version> parse(std::string_view text);
  // The first version in `text`; empty when there is none.
  static Version find_in(std::string_view text);

  [[nodiscard]] bool empty() const { return parts_.empty(); }
  // A missing part reads as 0.
  [[nodiscard]] int operator[](size_t index) const { return index < parts_.size() ? parts_[index] : 0; }
  [[nodiscard]] bool starts_with(const Version& prefix) const;
  [[nodiscard]] std::string text() const;

  std::strong_ordering operator<=>(const Version& other) const;
  bool operator==(const Version& other) const { return std::is_eq(*this <=> other); }

 private:
  std::vector<int> parts_;
};

}  // namespace cudahost
